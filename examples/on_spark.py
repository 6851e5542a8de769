"""Links CSV files in Spark: `python examples/on_spark.py examples/export.csv OUT [MODEL]`."""

import os
import sys
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from jorl import Linker


def link_in_spark(posts: DataFrame, linker: Linker, **options: Any) -> DataFrame:
    """The options are `link_frame`'s, such as `locate=True`."""
    link = partial(linker.link_frame, **options)
    empty = link(posts.limit(0).toArrow())
    added = posts.sparkSession.createDataFrame(empty).schema[len(posts.columns) :]
    schema = StructType([*posts.schema, *added]).toNullable()  # for a long text's later rows
    return posts.mapInArrow(lambda batches: map(link, batches), schema)


def main(source: str, output: str, model: str | None = None) -> None:
    # Two workers on this machine, with this Python, and nothing open to the network.
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    local = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
    with SparkSession.builder.master("local[2]").config(map=local).getOrCreate() as spark:
        posts = spark.read.csv(source, header=True, multiLine=True, escape='"')
        link_in_spark(posts, Linker.load(model)).write.parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
