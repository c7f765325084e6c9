package io.fuseline.spark.running

import java.util.concurrent.{Future, TimeUnit}

import scala.collection.mutable

/** Native things that an executor's tasks share. Each is made once, and closed when no task has had it for a moment, since
  * the tasks of a stage follow one another closely and the JVM's collector feels no need to free native memory.
  */
private final class Shelf[K, V <: AutoCloseable] {
  private val IdleMilliseconds = 1000L

  private class Item {
    var users = 0
    var expiry: Option[Future[_]] = None
    @volatile var value: Option[V] = None
  }

  private val items = mutable.Map.empty[K, Item]

  final class Loan private[Shelf] (val value: V, end: () => Unit) extends AutoCloseable {
    override def close(): Unit = end()
  }

  def borrow(key: K)(make: => V): Loan = {
    val item = synchronized {
      val item = items.getOrElseUpdate(key, new Item)
      item.users += 1
      item.expiry.foreach(_.cancel(false))
      item
    }

    try item.synchronized(if (item.value.isEmpty) item.value = Some(make))
    finally if (item.value.isEmpty) giveBack(key, item)
    new Loan(item.value.get, () => giveBack(key, item))
  }

  private def giveBack(key: K, item: Item): Unit = synchronized {
    item.users -= 1
    val expire: Runnable = () => if (remove(key, item)) item.value.foreach(_.close())
    if (item.users == 0) item.expiry = Some(Background.timer.schedule(expire, IdleMilliseconds, TimeUnit.MILLISECONDS))
  }

  private def remove(key: K, item: Item): Boolean = synchronized {
    item.users == 0 && items.get(key).contains(item) && items.remove(key).nonEmpty
  }
}
