"""Real Spark, on loopback, answering queries as text."""

import logging
import os
import tempfile

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


class Oracle:
    def __enter__(self):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        logging.disable(logging.CRITICAL)
        self._warehouse = tempfile.TemporaryDirectory()
        self._root = (
            SparkSession.builder.master("local[1]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.memory", "3g")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.warehouse.dir", self._warehouse.name)
            .getOrCreate()
        )
        self._root.sparkContext.setLogLevel("OFF")
        self.reset()
        return self

    def __exit__(self, *_):
        self._root.stop()
        self._warehouse.cleanup()

    def reset(self):
        """Forget the views and settings of earlier statements."""
        self.session = self._root.newSession()

    def ask(self, sql, ansi=True, timezone="UTC"):
        """Return names, types and rows of values cast to strings, or the condition of an error."""
        self.session.conf.set("spark.sql.ansi.enabled", str(ansi).lower())
        self.session.conf.set("spark.sql.session.timeZone", timezone)
        try:
            return _describe(self.session.sql(sql))
        except PySparkException as error:
            return {"error": error.getCondition() or type(error).__name__, "message": str(error)}
        except Py4JJavaError as error:  # an exception of Java's that Spark let through
            return {"error": type(error).__name__, "message": str(error)}


def _describe(frame):
    fields = frame._jdf.schema().fields()  # Python's own schema cannot hold every interval
    names, types = [field.name() for field in fields], [field.dataType().catalogString() for field in fields]
    if not names:
        return {"names": [], "types": [], "rows": []}

    columns = [f"c{i}" for i in range(len(names))]
    texts = [f"hex({c})" if t == "binary" else f"CAST({c} AS STRING)" for c, t in zip(columns, types, strict=True)]
    rows = frame.toDF(*columns).selectExpr(*texts).collect()
    return {"names": names, "types": types, "rows": [list(row) for row in rows]}
