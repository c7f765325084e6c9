"""Living in a Python process: signals, forks, exit, collection and other libraries' threads."""

import gc
import itertools
import weakref
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pytest
from conftest import Child, column

import fuseline

FOREVER = "range(1000000000000000000)"


def test_importing_loads_nothing(child: Child) -> None:
    printed = child("""
        import sys, fuseline
        def loaded(): return "libfuseline" in open("/proc/self/maps").read()
        print(loaded(), "pandas" in sys.modules, "polars" in sys.modules)
        fuseline.connect()
        print(loaded())
    """)
    assert printed.split() == ["False", "False", "False", "True"]


def test_a_missing_library_is_named(child: Child) -> None:
    printed = child("""
        import os, fuseline
        os.environ["FUSELINE_LIBRARY"] = "absent.so"
        try: fuseline.connect()
        except fuseline.Error as error: print(error)
    """)
    assert printed.startswith("[LIBRARY_NOT_LOADED]")
    assert "absent.so" in printed


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT max(id % 7) FROM {FOREVER} WHERE started() = 1",
        f"SELECT max(same(id)) FROM {FOREVER} WHERE started() = 1",
        "SELECT asleep(started())",
        "SELECT nested(started())",
        "SELECT max(x) FROM stalled WHERE started() = 1",
    ],
    ids=["native", "in and out of a UDF", "a sleeping UDF", "a query in a UDF", "a waiting generator"],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_query(child: Child, sql: str, threads: int) -> None:
    printed = child(f"""
        import os, signal, threading, time, pyarrow as pa, fuseline

        def stalled():
            yield pa.table({{"x": range(100000)}})
            started()
            time.sleep(1000)

        def started(once=threading.Lock()):
            if once.acquire(blocking=False):
                threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
            return 1

        con = fuseline.connect(threads={threads})
        con.register("stalled", stalled())
        con.udf(started, returns="int")
        con.udf(lambda x: x, name="same", returns="bigint")
        con.udf(lambda _: time.sleep(1000), name="asleep", returns="int")
        con.udf(lambda _: con.sql("SELECT max(id % 7) FROM {FOREVER}").to_arrow(), name="nested", returns="int")

        try:
            con.sql({sql!r}).to_arrow()
        except KeyboardInterrupt:
            print("interrupted")
        print(signal.getsignal(signal.SIGINT) is signal.default_int_handler, signal.set_wakeup_fd(-1))
        print(con.sql("SELECT sum(same(id)) FROM range(5)").to_arrow()[0][0])
    """)
    assert printed.split() == ["interrupted", "True", "-1", "10"]


def test_the_programs_own_handler_and_descriptor_get_their_turn(child: Child) -> None:
    printed = child(f"""
        import os, signal, fuseline
        reading, writing = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(writing)
        signal.signal(signal.SIGINT, lambda *_: print("handled"))

        con = fuseline.connect(threads=1)
        con.udf(lambda: signal.raise_signal(signal.SIGINT), name="press", returns="int")
        try:
            con.sql("SELECT max(id % 7), max(press()) FROM {FOREVER}").to_arrow()
        except fuseline.CanceledError:
            print("canceled", os.read(reading, 1)[0] == signal.SIGINT)
    """)
    assert printed.split() == ["handled", "canceled", "True"]


def test_a_forked_child_is_refused_and_may_drop_what_it_inherited(child: Child) -> None:
    printed = child("""
        import gc, os, sys, warnings, pyarrow as pa, fuseline
        warnings.simplefilter("ignore", DeprecationWarning)

        con = fuseline.connect()
        frame = con.sql("SELECT id FROM range(1000000)")
        table, reader = frame.to_arrow(), pa.RecordBatchReader.from_stream(frame)
        reader.read_next_batch()

        for _ in range(10):
            if os.fork() == 0:
                for attempt in frame.to_arrow, fuseline.connect:
                    try:
                        attempt()
                        sys.exit(1)
                    except fuseline.Error as error:
                        assert error.condition == "FORKED_PROCESS" and "spawn" in error.message
                del con, frame, table, reader, attempt
                gc.collect()
                sys.exit(0)
            assert os.wait()[1] == 0
        print(len(frame.to_arrow()))
    """)
    assert printed == "1000000"


def test_a_fork_before_the_first_connection_works(child: Child) -> None:
    printed = child("""
        import os, warnings, fuseline
        warnings.simplefilter("ignore", DeprecationWarning)
        if os.fork() == 0:
            print(fuseline.connect().sql("SELECT 7").to_arrow()[0][0])
        else:
            assert os.wait()[1] == 0
    """)
    assert printed == "7"


def test_python_exits_with_everything_open_and_at_work(child: Child) -> None:
    printed = child(f"""
        import atexit, threading, pyarrow as pa
        atexit.register(lambda: print(con.sql("SELECT same(1)").to_arrow()[0][0]))
        import fuseline

        con = fuseline.connect(threads=2)
        called = threading.Event()
        con.udf(lambda x: called.set() or x, name="same", returns="bigint")
        con.register("endless", iter(lambda: pa.table({{"x": range(9999)}}), None))

        reader = pa.RecordBatchReader.from_stream(con.sql("SELECT same(x) FROM endless"))
        batch = reader.read_next_batch()

        called.clear()
        for what in "id % 7", "same(id)":
            threading.Thread(target=con.sql(f"SELECT max({{what}}) FROM {FOREVER}").to_arrow, daemon=True).start()
        called.wait()
    """)
    assert printed == "1"


def test_faulthandler_may_be_switched_at_any_time(child: Child) -> None:
    printed = child("""
        import faulthandler, fuseline
        frame = fuseline.connect().sql("SELECT sum(id) FROM range(100000)")
        for switch in faulthandler.enable, faulthandler.disable, faulthandler.enable:
            switch()
            print(frame.to_arrow()[0][0])
    """)
    assert printed.split() == ["4999950000"] * 3


@pytest.mark.parametrize(
    "consume",
    [
        "polars.DataFrame(frame)['y'].sum()",
        "polars.DataFrame(frame).lazy().select(polars.sum('y')).collect().item()",
        "duckdb.sql('SELECT sum(y) FROM frame').fetchall()[0][0]",
        "duckdb.from_arrow(frame).aggregate('sum(y)').fetchall()[0][0]",
        "sum(pa.table(frame)['y'].to_pylist())",
    ],
)
def test_others_consume_a_udf_over_a_generator_without_deadlock(child: Child, consume: str) -> None:
    printed = child(f"""
        import duckdb, polars, pyarrow as pa, fuseline

        con = fuseline.connect(threads=3)
        con.register("t", (pa.record_batch({{"x": range(n, n + 5000)}}) for n in range(0, 300000, 5000)))
        con.udf(lambda x: 2 * x, name="twice", returns="bigint")
        frame = con.sql("SELECT twice(x) AS y FROM t")
        print({consume})
    """)
    assert int(printed) == 300000 * 299999


@pytest.mark.parametrize("order", list(itertools.permutations(["con", "frame", "reader"])), ids=" ".join)
def test_things_are_dropped_in_any_order_and_then_nothing_is_left(order: tuple[str, ...]) -> None:
    def make() -> tuple[dict[str, Any], list[Any]]:
        def batches() -> Iterator[pa.RecordBatch]:
            while True:
                yield pa.record_batch({"x": range(5000)})

        def same(x: int) -> int:
            return x

        con, source = fuseline.connect(threads=2), batches()
        con.register("t", source)
        con.register("held", pa.table({"x": range(5000)}))
        con.udf(same)
        frame = con.sql("SELECT same(x) FROM t")
        things = {"con": con, "frame": frame, "reader": pa.RecordBatchReader.from_stream(frame)}
        return things, [weakref.ref(same), weakref.ref(source)]

    gc.collect()
    before = pa.total_allocated_bytes()
    things, lent = make()
    for name in order:
        if "reader" in things:
            assert 0 <= things["reader"].read_next_batch()[0][0].as_py() < 5000
        del things[name]
        gc.collect()

    assert [reference() for reference in lent] == [None, None]
    assert pa.total_allocated_bytes() == before


def test_a_function_that_refers_to_its_connection_is_collected() -> None:
    def make() -> Any:
        con = fuseline.connect()
        con.udf(lambda: len(repr(con)), name="f", returns="int")
        assert column(con.sql("SELECT f() > 0")) == [True]
        return weakref.ref(con)

    connection = make()
    gc.collect()
    assert connection() is None


def test_a_replaced_function_is_let_go(con: fuseline.Connection) -> None:
    older = weakref.ref(con.udf(lambda: 1, name="f", returns="int"))
    assert column(con.sql("SELECT f()")) == [1]

    con.udf(lambda: 2, name="f", returns="int")
    assert older() is None


def test_another_connections_dataframe_brings_its_functions(con: fuseline.Connection) -> None:
    with fuseline.connect() as other:
        other.udf(lambda: 7, name="f", returns="int")
        con.register("t", other.sql("SELECT f()"))
    gc.collect()

    assert column(con.table("t")) == [7]
