package io.fuseline.spark.running

import java.net.URI
import java.nio.ByteBuffer

import com.fasterxml.jackson.databind.node.TextNode
import io.fuseline.Table
import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{FSDataInputStream, Path}

/** Opens a task's files. The engine reads local ones itself, and all others through the cluster's own file systems. */
private final class HadoopReader(shared: Shared) extends AutoCloseable {
  private lazy val chunk = new Array[Byte](4 << 20)

  /** A task reads its files one after another. */
  private var current: Option[(String, FSDataInputStream)] = None

  def open(files: Files): Table =
    if (files.local) Table.ofFiles("parquet", describe(files, _.getPath))
    else {
      val conf = new Configuration(shared.hadoop.get.value.value)
      files.options.foreach { case (key, value) => if (value != null) conf.set(key, value) }
      Table.ofFiles(
        "parquet",
        describe(files, _.toString),
        (path, offset, buffer) => read(stream(path, conf), offset, buffer)
      )
    }

  private def describe(files: Files, path: URI => String): String = {
    val splits = files.splits.map { case Split(file, size, offset, length, values) =>
      s"""{"path":${new TextNode(path(file))},"size":$size,"offset":$offset,"length":$length,"values":$values}"""
    }
    files.rules.stripSuffix("}") + splits.mkString(""","splits":[""", ",", "]}")
  }

  private def stream(uri: String, conf: Configuration): FSDataInputStream = {
    if (!current.exists(_._1 == uri)) {
      close()
      val path = new Path(new URI(uri))
      current = Some(uri -> path.getFileSystem(conf).open(path))
    }
    current.get._2
  }

  private def read(stream: FSDataInputStream, offset: Long, buffer: ByteBuffer): Unit =
    while (buffer.hasRemaining) {
      val length = buffer.remaining min chunk.length
      stream.readFully(offset + buffer.position(), chunk, 0, length)
      buffer.put(chunk, 0, length)
    }

  override def close(): Unit = {
    current.foreach(_._2.close())
    current = None
  }
}
