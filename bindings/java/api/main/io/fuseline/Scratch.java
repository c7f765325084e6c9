package io.fuseline;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** C memory for the arguments of one call. */
final class Scratch implements AutoCloseable {
    private final List<Long> blocks = new ArrayList<>();

    long adopt(long address) {
        blocks.add(address);
        return address;
    }

    long zeros(long size) {
        return adopt(Native.allocate(size));
    }

    /** Returns a copy of the bytes, with a NUL after them. */
    long bytes(byte[] bytes) {
        long address = zeros(bytes.length + 1L);
        Native.view(address, bytes.length).put(bytes);
        return address;
    }

    long text(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("A name, a type or an option cannot hold a NUL character.");
        }
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns an array of pointers, with a NULL after them. */
    long pointers(long[] pointers) {
        long address = zeros(Long.BYTES * (pointers.length + 1L));
        Native.view(address, (long) Long.BYTES * pointers.length).asLongBuffer().put(pointers);
        return address;
    }

    long texts(Collection<String> texts) {
        return pointers(texts.stream().mapToLong(this::text).toArray());
    }

    @Override
    public void close() {
        blocks.forEach(Native::deallocate);
    }
}
