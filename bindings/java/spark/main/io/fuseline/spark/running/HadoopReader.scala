package io.fuseline.spark.running

import java.io.IOException
import java.net.URI
import java.nio.ByteBuffer

import com.fasterxml.jackson.databind.node.TextNode
import io.fuseline.Table
import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{FSDataInputStream, Path}
import org.apache.hadoop.fs.Options.OpenFileOptions._
import org.apache.hadoop.util.functional.FutureIO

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
      val sizes = files.splits.map(split => split.file.toString -> split.size).toMap

      Table.ofFiles(
        "parquet",
        describe(files, _.toString),
        (path, offset, buffer) =>
          try read(stream(path, sizes(path), conf), offset, buffer)
          catch { case error: IOException => throw Errors.unreadable(path, error) }
      )
    }

  private def describe(files: Files, path: URI => String): String = {
    val splits = files.splits.map { case Split(file, size, offset, length, values) =>
      s"""{"path":${new TextNode(path(file))},"size":$size,"offset":$offset,"length":$length,"values":$values}"""
    }
    files.rules.stripSuffix("}") + splits.mkString(""","splits":[""", ",", "]}")
  }

  /** Given the size and the way of reading, an object store asks only for the ranges that are wanted. */
  private def stream(uri: String, size: Long, conf: Configuration): FSDataInputStream = {
    if (!current.exists(_._1 == uri)) {
      close()
      val path = new Path(new URI(uri))
      val opening = path.getFileSystem(conf).openFile(path)
        .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
        .opt(FS_OPTION_OPENFILE_LENGTH, size.toString)
      current = Some(uri -> FutureIO.awaitFuture(opening.build()))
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
