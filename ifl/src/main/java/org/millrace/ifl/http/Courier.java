package org.millrace.ifl.http;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.io.Transport;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Posts requests to a cluster's servers. It stays with one until that fails, and then moves to the next. */
public final class Courier implements AutoCloseable {
    private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS);
    private static final Duration SHORTEST_ATTEMPT = Duration.ofSeconds(1);
    private static final int UNAVAILABLE = 503;

    private final HttpClient http = new HttpClient();
    private final Route route;
    private final DoorWatch watch;
    private volatile List<Door> bestFirst;

    public Courier(Route route) {
        this.route = route;
        QueuedThreadPool threads = new QueuedThreadPool(32, 2);
        threads.setDaemon(true);
        http.setExecutor(threads);
        http.setScheduler(new ScheduledExecutorScheduler("millrace-ifl", true));
        http.setIdleTimeout(0);
        http.setDestinationIdleTimeout(TimeUnit.MINUTES.toMillis(10));
        http.setFollowRedirects(false);
        http.setMaxRequestsQueuedPerDestination(Integer.MAX_VALUE);
        route.trust().ifPresent(context -> {
            SslContextFactory.Client tls = new SslContextFactory.Client();
            tls.setSslContext(context);
            http.setSslContextFactory(tls);
        });
        try {
            http.start();
        } catch (Exception failure) {
            throw new IllegalStateException("cannot start the HTTP client", failure);
        }
        // A 401 is an answer to pass on, not a challenge to meet.
        http.getProtocolHandlers().clear();
        watch = new DoorWatch(http.getScheduler(), door -> newRequest(door, Protocol.READY));
        // Clients start at different servers, which spreads the load.
        List<Door> doors = new ArrayList<>(route.doors());
        Collections.shuffle(doors);
        bestFirst = List.copyOf(doors);
    }

    /** Repeats the request through an outage, at one server after another, for as long as the route allows. */
    public CompletableFuture<byte[]> post(Posting posting, ServerChoice choice, Duration patience) {
        return new Exchange(posting, patience, Reply::whole).everywhere(choice).thenApply(Reply::start);
    }

    /** The same for an answer of any length. One that is long is not asked for again once it has begun. */
    public CompletableFuture<Reply> open(Posting posting, ServerChoice choice, Duration patience) {
        return new Exchange(posting, patience, Reply::begun).everywhere(choice);
    }

    /** Tries once. The result fails as in an outage if that server does not answer. */
    public CompletableFuture<byte[]> postTo(Door door, Posting posting, Duration patience) {
        Exchange exchange = new Exchange(posting, patience, Reply::whole);
        return exchange.attempt(door, ServerChoice.ANY)
                .thenApply(reply -> reply.orElseThrow(exchange::outage).start());
    }

    /** The door that has failed least lately. */
    public Door bestDoor() {
        return doors(ServerChoice.ANY).stream()
                .findFirst()
                .orElseThrow(() -> Outage.of(PbsError.NO_SERVER, route.serverName()));
    }

    /** Every server, as they are now. */
    public List<Door> allDoors() {
        return route.doors();
    }

    private List<Door> doors(ServerChoice choice) {
        List<Door> known = bestFirst.stream().filter(choice::admits).toList();
        return known.isEmpty() ? lookAgain().stream().filter(choice::admits).toList() : known;
    }

    /** Keeps the order of the doors that are still there. */
    private synchronized List<Door> lookAgain() {
        List<Door> present = route.doors();
        bestFirst = Stream.concat(bestFirst.stream().filter(present::contains), present.stream())
                .distinct()
                .toList();
        return bestFirst;
    }

    private synchronized void passOver(Door failed) {
        bestFirst = lookAgain().stream()
                .sorted(Comparator.comparing(failed::equals))
                .toList();
    }

    private Request newRequest(Door door, String path) {
        Request request = http.newRequest(door.base().resolve(path));
        return door.socket() == null ? request : request.transport(new Transport.TCPUnix(door.socket()));
    }

    @Override
    public void close() {
        try (route) {
            http.stop();
        } catch (Exception failure) {
            throw new IllegalStateException("cannot stop the HTTP client", failure);
        }
    }

    /** One request, with its repeats. */
    private final class Exchange {
        private final Posting posting;
        private final Instant deadline;
        private final BiFunction<Request, Duration, CompletableFuture<Reply>> sender;
        private volatile boolean everSent;
        /** Says more than that no server answered. */
        private volatile @Nullable PbsException explanation;

        Exchange(Posting posting, Duration patience, BiFunction<Request, Duration, CompletableFuture<Reply>> sender) {
            this.sender = sender;
            this.posting = posting;
            this.deadline = Instant.now().plus(patience).plus(posting.longPoll());
        }

        CompletableFuture<Reply> everywhere(ServerChoice choice) {
            return inTurn(doors(choice).iterator(), choice);
        }

        private CompletableFuture<Reply> inTurn(Iterator<Door> untried, ServerChoice choice) {
            if (untried.hasNext()) {
                return attempt(untried.next(), choice)
                        .thenCompose(body ->
                                body.map(CompletableFuture::completedFuture).orElseGet(() -> inTurn(untried, choice)));
            }
            if (route.isWorthWaitingFor() && Instant.now().isBefore(deadline) && http.isRunning()) {
                return CompletableFuture.runAsync(() -> {}, AFTER_A_PAUSE).thenCompose(paused -> everywhere(choice));
            }
            return CompletableFuture.failedFuture(outage());
        }

        /** Nothing if it is worth another try. */
        CompletableFuture<Optional<Reply>> attempt(Door door, ServerChoice choice) {
            Duration left = Collections.max(List.of(SHORTEST_ATTEMPT, Duration.between(Instant.now(), deadline)));
            Request request = newRequest(door, posting.path())
                    .method("POST")
                    // Each user of an agent has connections of their own, so that one who is held back delays no other.
                    .tag(posting.headers().get(Protocol.VOUCHED_USER) + " " + posting.lane())
                    .onRequestCommit(sent -> everSent = true)
                    .headers(headers -> {
                        posting.headers().forEach(headers::put);
                        route.token().ifPresent(token -> headers.put("Authorization", "Bearer " + token));
                    })
                    .body(new BytesRequestContent("application/json", posting.json()));
            CompletableFuture<Reply> answer = sender.apply(request, left);
            watch.watch(
                    door,
                    request,
                    answer,
                    posting.longPoll(),
                    () -> lookAgain().stream().filter(choice::admits).count() > 1);
            return answer.handle((response, failure) -> {
                if (failure != null || response.status() == UNAVAILABLE) {
                    noteFailure(door, failure);
                    return Optional.empty();
                }
                return outcome(response);
            });
        }

        private void noteFailure(Door door, @Nullable Throwable failure) {
            passOver(door);
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            explanation = cause instanceof SSLException refused
                    ? Outage.of(PbsError.NO_SERVER, route.serverName())
                            .advising("TLS with " + door.instance() + " failed: " + refused.getMessage())
                    : null;
        }

        private Optional<Reply> outcome(Reply response) {
            if (response.status() == 200) {
                return Optional.of(response);
            }
            PbsException refusal =
                    Protocol.parse(response.start(), Protocol.Failure.class).toException();
            if (refusal.error() != PbsError.RATE_LIMITED) {
                throw refusal;
            }
            explanation = refusal;
            return Optional.empty();
        }

        PbsException outage() {
            PbsException known = explanation;
            if (known != null && !everSent) {
                return known;
            }
            PbsError afterSending = posting.isChange() ? PbsError.OUTCOME_UNKNOWN : PbsError.UNAVAILABLE;
            if (known != null && known.error() == PbsError.RATE_LIMITED) {
                // An earlier try may have got through.
                return Outage.of(afterSending, route.serverName()).advising(known.advice());
            }
            return Outage.of(everSent ? afterSending : PbsError.NO_SERVER, route.serverName());
        }
    }
}
