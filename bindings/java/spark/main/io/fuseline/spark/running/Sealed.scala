package io.fuseline.spark.running

import java.nio.ByteBuffer

import scala.reflect.ClassTag

import org.apache.spark.SparkEnv

/** A value of which each task makes its own copy once it has started. Only then can accumulators join the task. */
private[spark] final class Sealed[T: ClassTag] private (bytes: Array[Byte]) extends Serializable {
  def open(): T = Sealed.serializer.deserialize[T](ByteBuffer.wrap(bytes), Thread.currentThread.getContextClassLoader)
}

private[spark] object Sealed {
  def apply[T: ClassTag](value: T): Sealed[T] = {
    val buffer = serializer.serialize(value)
    val bytes = new Array[Byte](buffer.remaining)
    buffer.get(bytes)
    new Sealed(bytes)
  }

  private def serializer = SparkEnv.get.closureSerializer.newInstance()
}
