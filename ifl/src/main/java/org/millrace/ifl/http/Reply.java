package org.millrace.ifl.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.Request;
import org.jspecify.annotations.Nullable;

/**
 * A server's answer.
 *
 * @param start the whole body, unless there is a {@code rest}
 * @param rest of a long body, which arrives only as fast as it is read
 */
@SuppressWarnings("ArrayRecordComponent") // Replies are not compared.
public record Reply(int status, byte[] start, @Nullable InputStream rest) {
    /** Up to this size an answer is awaited whole, so that it can be asked for again if it breaks off. */
    private static final int WHOLE_BYTES = 4 << 20;

    /** A long answer is given up if its server sends nothing, or its reader takes nothing, for so long. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private static final Executor READERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "millrace-ifl-reader");
        thread.setDaemon(true);
        return thread;
    });

    /** Sends the request, and completes once the answer has ended. */
    static CompletableFuture<Reply> whole(Request request, Duration patience) {
        return new CompletableResponseListener(
                        request.timeout(patience.toMillis(), TimeUnit.MILLISECONDS), Integer.MAX_VALUE)
                .send()
                .thenApply(response -> new Reply(response.getStatus(), response.getContent(), null));
    }

    /** Sends the request, and completes once the answer has ended or has turned out to be long. */
    static CompletableFuture<Reply> begun(Request request, Duration patience) {
        InputStreamResponseListener listener = new InputStreamResponseListener();
        request.idleTimeout(patience.plus(LONGEST_PAUSE).toMillis(), TimeUnit.MILLISECONDS)
                .send(listener);
        return CompletableFuture.supplyAsync(() -> readStart(listener, patience), READERS)
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((reply, failure) -> {
                    if (failure != null) {
                        var unused = request.abort(failure);
                    }
                });
    }

    private static Reply readStart(InputStreamResponseListener listener, Duration patience) {
        try {
            int status =
                    listener.get(patience.toMillis(), TimeUnit.MILLISECONDS).getStatus();
            InputStream body = listener.getInputStream();
            byte[] start = body.readNBytes(WHOLE_BYTES);
            return new Reply(status, start, start.length < WHOLE_BYTES ? null : body);
        } catch (ExecutionException failure) {
            throw new CompletionException(failure.getCause());
        } catch (IOException | TimeoutException | InterruptedException failure) {
            throw new CompletionException(failure);
        }
    }

    /** It can be read once. */
    public InputStream body() {
        InputStream first = new ByteArrayInputStream(start);
        return rest == null ? first : new SequenceInputStream(first, rest);
    }
}
