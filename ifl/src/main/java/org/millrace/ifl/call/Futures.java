package org.millrace.ifl.call;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.millrace.model.error.PbsException;

/** Waits for the results of calls. */
public final class Futures {
    private Futures() {}

    /** The result, or the {@code PbsException} that it failed with. */
    public static <T> T join(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof PbsException refusal ? refusal : failure;
        }
    }
}
