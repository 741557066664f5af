package org.millrace.agent.run;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.millrace.agent.stream.Refusal;
import org.millrace.agent.stream.RunStreams;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamReply;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Switchboard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches users' requests from the servers' switchboards, from when the host is paged until they stop coming. */
final class Calls {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Each request that is being answered has a thread. */
    private static final int MOST_FOR_ONE_RUN = 1024;

    /** For a run that a server has heard of before this agent has. */
    private static final long UNKNOWN_RUN_PAUSE_MILLIS = 50;

    private final Workers workers;
    private final Function<RunId, Optional<Run>> runs;
    private final Set<Switchboard> attended = ConcurrentHashMap.newKeySet();
    private final Map<RunId, Integer> underWay = new HashMap<>();

    /** @param runs called on the loop */
    Calls(Workers workers, Function<RunId, Optional<Run>> runs) {
        this.workers = workers;
        this.runs = runs;
    }

    /** A page does not say which server it is from. */
    void attend(List<Switchboard> switchboards) {
        for (Switchboard switchboard : switchboards) {
            if (attended.add(switchboard)) {
                workers.atLeisure(() -> fetch(switchboard), () -> attended.remove(switchboard));
            }
        }
    }

    private void fetch(Switchboard switchboard) {
        try {
            for (long lastCall = System.nanoTime(); System.nanoTime() - lastCall < IDLE_NANOS; ) {
                for (Switchboard.Call call : switchboard.awaitCalls()) {
                    lastCall = System.nanoTime();
                    workers.onLoop(() -> dispatch(call, switchboard));
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (PbsException away) {
            LOG.debug("A switchboard is out of reach. If it has calls, it pages again", away);
        }
    }

    private void dispatch(Switchboard.Call call, Switchboard switchboard) {
        Run run = runs.apply(call.run()).orElse(null);
        if (run == null) {
            workers.onLoopAfter(
                    UNKNOWN_RUN_PAUSE_MILLIS,
                    () -> switchboard.answer(new Switchboard.Answer(call.number(), StreamReply.NOT_YET, "")));
        } else if (underWay.getOrDefault(call.run(), 0) >= MOST_FOR_ONE_RUN) {
            switchboard.answer(refusal(call, "a job may have " + MOST_FOR_ONE_RUN + " calls under way on one host"));
        } else {
            RunStreams streams = run.users().streams();
            underWay.merge(call.run(), 1, Integer::sum);
            workers.atLeisure(() -> answer(call, streams).ifPresent(switchboard::answer), () -> {
                underWay.computeIfPresent(call.run(), (same, count) -> count == 1 ? null : count - 1);
                run.advance();
            });
        }
    }

    /** Nothing if the agent is closing. The caller then asks again, and reaches the next one. */
    private static Optional<Switchboard.Answer> answer(Switchboard.Call call, RunStreams streams) {
        try {
            return Optional.of(new Switchboard.Answer(
                    call.number(),
                    streams.answer(call.request()).from(call.run().version()),
                    ""));
        } catch (Refusal refusal) {
            return Optional.of(refusal(call, String.valueOf(refusal.getMessage())));
        } catch (InterruptedException closing) {
            return Optional.empty();
        } catch (IOException | RuntimeException failure) {
            return Thread.currentThread().isInterrupted()
                    ? Optional.empty()
                    : Optional.of(refusal(call, "the agent failed: " + failure));
        }
    }

    private static Switchboard.Answer refusal(Switchboard.Call call, String reason) {
        return new Switchboard.Answer(call.number(), null, reason);
    }
}
