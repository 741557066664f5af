package org.millrace.owner.stream;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.millrace.schemas.envelope.ShardId;

/** Lets any thread look into the shards' stores. Only a shard's own thread can give a view that is of one moment. */
public final class LiveStores {
    private record Request(String after, CompletableFuture<StorePage> page) {}

    private final Map<ShardId, Queue<Request>> requests = new ConcurrentHashMap<>();

    /** The rows that follow a key. It completes after the shard's next command, if the shard runs in this process. */
    public CompletableFuture<StorePage> page(ShardId shard, String after) {
        Request request = new Request(after, new CompletableFuture<>());
        Queue<Request> waiting = requests.computeIfAbsent(shard, first -> new ConcurrentLinkedQueue<>());
        waiting.removeIf(old -> old.page().isDone());
        waiting.add(request);
        return request.page();
    }

    /** One at a time, so that commands never wait for more than a page. */
    void serveNext(ShardId shard, Function<String, StorePage> pageAfter) {
        Queue<Request> waiting = requests.get(shard);
        Request request = waiting == null ? null : waiting.poll();
        if (request != null) {
            request.page().complete(pageAfter.apply(request.after()));
        }
    }
}
