/**
 * Fuseline for the JVM.
 *
 * <p>A {@link io.fuseline.Connection} prepares a {@link io.fuseline.Query}, each {@link io.fuseline.Run} of which yields
 * {@link io.fuseline.Batch}es of {@link io.fuseline.Column}s. Rows go in as a {@link io.fuseline.Table}, and a {@link
 * io.fuseline.Function} is Java code that a query detours through. Both write with a {@link io.fuseline.ColumnBuilder}.
 *
 * <p>All Java code that a run needs is called on the thread that is asking it for a batch, and what that code throws
 * comes back to that thread as itself. Everything else fails with a {@link io.fuseline.FuselineException}.
 */
package io.fuseline;
