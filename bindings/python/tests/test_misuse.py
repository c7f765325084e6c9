"""What a program should not do, or hardly means to. Each case has a process of its own."""

import pytest
from conftest import Child

FOREVER = "range(1000000000000000000)"
ENDLESS_CONSTANT = "SELECT levenshtein(repeat('a', 2000000), repeat('b', 2000000))"

# The scheme slow:// has a thousand files, each of which takes a second to read.
SLOW_FILES = """
        import io, threading, time, pyarrow.fs

        reading = threading.Event()

        class Slow(pyarrow.fs.FileSystemHandler):
            def get_type_name(self): return "slow"
            def normalize_path(self, path): return path
            def get_file_info(self, paths):
                return [pyarrow.fs.FileInfo(p, pyarrow.fs.FileType.Directory) for p in paths]
            def get_file_info_selector(self, selector):
                names = (f"{selector.base_dir}/{n}.csv" for n in range(1000))
                return [pyarrow.fs.FileInfo(name, pyarrow.fs.FileType.File, size=4) for name in names]
            def open_input_file(self, path):
                reading.set()
                time.sleep(1)
                return pyarrow.PythonFile(io.BytesIO(b"a\\n1\\n"), mode="r")

        Slow.__abstractmethods__ = frozenset()
        con.register_filesystem("slow", pyarrow.fs.PyFileSystem(Slow()))
"""


def test_a_connection_is_closed_during_its_query(child: Child) -> None:
    printed = child("""
        import threading, fuseline

        def close(x):
            closer = threading.Thread(target=con.close)
            closer.start()
            closer.join()
            con.close()
            return x

        con = fuseline.connect(threads=2)
        con.udf(close, returns="bigint")
        print(con.sql("SELECT sum(close(id)) FROM range(5)").to_arrow()[0][0])
        try: con.sql("SELECT 1")
        except fuseline.Error as error: print(error.condition)
    """)
    assert printed.split() == ["10", "CONNECTION_CLOSED"]


def test_results_outlive_everything_and_are_released_twice(child: Child) -> None:
    printed = child("""
        import gc, pyarrow as pa, fuseline

        con = fuseline.connect()
        frame = con.sql("SELECT id, string(id) FROM range(300000)")
        table, reader, capsule = frame.to_arrow(), pa.RecordBatchReader.from_stream(frame), frame.__arrow_c_stream__()
        con.close()
        del con, frame
        gc.collect()

        batch = reader.read_next_batch()
        reader.close()
        reader.close()
        print(table[1][299999], batch[1][7], len(pa.RecordBatchReader._import_from_c_capsule(capsule).read_all()))
        try: pa.RecordBatchReader._import_from_c_capsule(capsule)
        except pa.ArrowInvalid as error: print("released" in str(error))
    """)
    assert printed.split() == ["299999", "7", "300000", "True"]


def test_a_function_that_runs_its_own_query_for_ever_is_an_error(child: Child) -> None:
    printed = child("""
        import fuseline

        con = fuseline.connect(threads=2)
        con.udf(lambda: con.sql("SELECT again()").to_arrow(), name="again", returns="int")
        try: con.sql("SELECT again()").to_arrow()
        except RecursionError: print(con.sql("SELECT 7").to_arrow()[0][0])
    """)
    assert printed == "7"


def test_a_function_that_reads_its_own_result_is_an_error(child: Child) -> None:
    printed = child("""
        import pyarrow as pa, fuseline

        con = fuseline.connect(threads=2)
        con.udf(lambda: reader.read_next_batch(), name="ahead", returns="int")
        reader = pa.RecordBatchReader.from_stream(con.sql("SELECT ahead()"))
        try: reader.read_next_batch()
        except (pa.ArrowException, ValueError) as error: print("already executing" in str(error))
    """)
    assert printed == "True"


def test_a_child_that_is_forked_during_a_query_is_refused_and_ends(child: Child) -> None:
    printed = child(f"""
        import os, sys, threading, warnings, fuseline
        warnings.simplefilter("ignore", DeprecationWarning)

        con, called = fuseline.connect(threads=2), threading.Event()
        con.udf(lambda: called.set() or 1, name="started", returns="int")
        frame = con.sql("SELECT max(id % 7) FROM {FOREVER} WHERE started() = 1")
        threading.Thread(target=frame.to_arrow, daemon=True).start()
        called.wait()

        if os.fork() == 0:
            try: con.sql("SELECT 1")
            except fuseline.Error as error: print(error.condition)
            sys.exit(0)
        assert os.wait()[1] == 0
    """)
    assert printed == "FORKED_PROCESS"


def test_a_function_may_start_a_process_or_end_this_one(child: Child) -> None:
    printed = child("""
        import subprocess, sys, fuseline

        con = fuseline.connect(threads=2)
        con.udf(lambda: subprocess.run(["true"]).returncode, name="start", returns="int")
        con.udf(lambda: sys.exit(0), name="leave", returns="int")
        print(con.sql("SELECT start()").to_arrow()[0][0])
        con.sql("SELECT leave()").to_arrow()
        print("still here")
    """)
    assert printed == "0"


def test_python_exits_while_other_threads_prepare(child: Child) -> None:
    printed = child(f"""
        import fuseline
        con = fuseline.connect(threads=2)
        {SLOW_FILES}
        threading.Thread(target=con.sql, args=[{ENDLESS_CONSTANT!r}], daemon=True).start()
        threading.Thread(target=con.read_csv, args=["slow://files"], daemon=True).start()
        print(reading.wait())
    """)
    assert printed == "True"


@pytest.mark.parametrize(
    "prepare",
    [
        f"con.sql({ENDLESS_CONSTANT!r})",
        f"con.range(1).selectExpr({ENDLESS_CONSTANT.removeprefix('SELECT ')!r}).to_arrow()",
        "con.read_csv('slow://files')",
        "con.sql('SELECT * FROM csv.`slow://files`')",
    ],
    ids=["SQL", "a dataframe", "a reader", "files in SQL"],
)
def test_ctrl_c_ends_a_preparation(child: Child, prepare: str) -> None:
    printed = child(f"""
        import os, signal, fuseline
        con = fuseline.connect(threads=2)
        {SLOW_FILES}
        try:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            {prepare}
        except KeyboardInterrupt:
            print(con.sql("SELECT 7").to_arrow()[0][0])
    """)
    assert printed == "7"
