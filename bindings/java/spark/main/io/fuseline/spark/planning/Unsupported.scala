package io.fuseline.spark.planning

import scala.util.control.NoStackTrace

/** Ends the translation of an operator, which then falls back for this reason. */
private final class Unsupported(val reason: String) extends Exception(reason) with NoStackTrace

private object Unsupported {
  def apply(reason: String): Nothing = throw new Unsupported(reason)

  /** Returns a translation, or else why there is none. */
  def caught[T](translate: => T): Either[String, T] =
    try Right(translate)
    catch { case unsupported: Unsupported => Left(unsupported.reason) }

  def when(condition: Boolean, reason: => String): Unit = if (condition) apply(reason)
}
