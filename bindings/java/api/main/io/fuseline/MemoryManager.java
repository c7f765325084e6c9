package io.fuseline;

/**
 * Grants a run the right to allocate, out of a pool that the host keeps. The run asks in steps of many megabytes,
 * spills when it is refused, and has given everything back by the time it is closed. It calls only on a thread that is
 * inside one of its own methods.
 */
public interface MemoryManager {
    /** Returns how many of the bytes are granted. An exception grants none. It may call {@link Run#spill}. */
    long reserve(long bytes);

    /** Takes back bytes that were granted. */
    void unreserve(long bytes);
}
