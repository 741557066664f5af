package org.millrace.scheduler.policy;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.model.config.Config;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.memo.Memo;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.Sorting;
import org.millrace.schemas.scheduler.WaitReason;

/** What a configuration says about which requests may start, read once. */
public final class SchedulingPolicy {
    private final ResourceCatalog catalog;
    private final PoolSizes pools;
    private final SwitchGate switches;
    private final RunLimitGate limits;
    private final JobWideGate jobWide;
    private final List<Gate> gates;

    private final Memo<SortedMap<String, String>, SortedMap<String, Long>> amounts = new Memo<>(this::amountsOf);

    public SchedulingPolicy(Config config, String partition, PolicySettings settings) {
        catalog = config.resources();
        pools = new PoolSizes(config);
        switches = new SwitchGate(config, partition);
        limits = new RunLimitGate(config);
        jobWide = new JobWideGate(config, pools);
        gates = List.of(switches, new ShareGate(settings, catalog), limits, jobWide);
    }

    public boolean isScheduling() {
        return switches.isScheduling();
    }

    public boolean isStarted(String queue) {
        return switches.isStarted(queue);
    }

    public PoolSizes pools() {
        return pools;
    }

    /** All that the gates read of a request. */
    public Grouping grouping() {
        return new Grouping(
                limits.looksAt(Scope.USER),
                limits.looksAt(Scope.GROUP),
                limits.looksAt(Scope.PROJECT),
                Stream.concat(limits.resources(), jobWide.resources())
                        .distinct()
                        .sorted()
                        .toList(),
                Sorting.NONE);
    }

    public Applicant applicant(Candidate candidate, int request) {
        SortedMap<String, String> resources = candidate.requests().get(request).resources();
        return new Applicant(candidate.holder(), resources, amounts.get(resources));
    }

    /** The first gate that stops the request, if any does. */
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        for (Gate gate : gates) {
            Optional<WaitReason> stopped = gate.check(applicant, running);
            if (stopped.isPresent()) {
                return stopped;
            }
        }
        return Optional.empty();
    }

    /** What each gate has against the request, where {@link #check} stops at the first. */
    public List<WaitReason> checkEach(Applicant applicant, RunningTotals running) {
        return gates.stream()
                .flatMap(gate -> gate.check(applicant, running).stream())
                .toList();
    }

    public List<LimitReached> limitsReached(Applicant applicant, RunningTotals running) {
        return limits.reached(applicant, running);
    }

    /** For {@code qrun}, which passes switches and limits but needs its resources. */
    public Optional<WaitReason> checkResources(Applicant applicant, RunningTotals running) {
        return jobWide.check(applicant, running);
    }

    /** For {@code admin-resume}, which passes only the switches. */
    public Optional<WaitReason> checkLimitsAndResources(Applicant applicant, RunningTotals running) {
        return limits.check(applicant, running).or(() -> jobWide.check(applicant, running));
    }

    public WaitReason reason(Shortage shortage) {
        return jobWide.reason(shortage);
    }

    private SortedMap<String, Long> amountsOf(SortedMap<String, String> resources) {
        SortedMap<String, Long> numeric = new TreeMap<>();
        resources.forEach((name, value) -> catalog.find(name)
                .map(ResourceDef::type)
                .filter(ValueType::isNumeric)
                .ifPresent(type -> numeric.put(name, Math.max(0, type.amount(value)))));
        return Collections.unmodifiableSortedMap(numeric);
    }
}
