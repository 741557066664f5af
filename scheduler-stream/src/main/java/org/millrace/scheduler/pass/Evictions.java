package org.millrace.scheduler.pass;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.millrace.model.preemption.Method;
import org.millrace.owner.Step;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.suspension.PreemptionEvent;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Victim;

/** Begins a preemption: holds the urgent job's place, and tells the victims' shards. */
final class Evictions {
    /** Beyond the {@code kill_delay} of its victims. A shard gives up on stopping a job sooner. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final int VICTIMS_PER_MESSAGE = 200;

    private Evictions() {}

    static void begin(Holding place, List<Victim> victims, SchedulerState state, Step step) {
        Map<ShardId, List<Victim>> byShard = victims.stream()
                .filter(victim ->
                        state.preemptions().underWay(victim.allocation()).isEmpty())
                .collect(Collectors.groupingBy(
                        victim -> step.layout().shardOf(addressOf(victim)), LinkedHashMap::new, Collectors.toList()));
        step.emit(new SchedulerEvent.Allocated(place));
        Instant due = step.now().plus(PATIENCE).plusSeconds(longestKillDelay(victims, state, step));
        step.emit(new PreemptionEvent.PreemptionBegan(place.job(), place.id(), victims, due));
        for (List<Victim> some : byShard.values()) {
            for (int from = 0; from < some.size(); from += VICTIMS_PER_MESSAGE) {
                List<Victim> batch = List.copyOf(some.subList(from, Math.min(some.size(), from + VICTIMS_PER_MESSAGE)));
                step.send(
                        addressOf(batch.get(0)),
                        new SuspensionCommand.Preempt(step.shard().partition(), batch));
            }
        }
    }

    private static long longestKillDelay(List<Victim> victims, SchedulerState state, Step step) {
        return victims.stream()
                .filter(victim -> victim.method() != Method.SUSPEND)
                .map(victim -> state.ledger()
                        .holding(victim.allocation())
                        .orElseThrow()
                        .holder()
                        .queue())
                .distinct()
                .flatMap(queue -> step.config().queue(queue).flatMap(found -> found.number("kill_delay")).stream())
                .reduce(0L, Math::max);
    }

    private static Address addressOf(Victim victim) {
        return Address.job(victim.job().number());
    }
}
