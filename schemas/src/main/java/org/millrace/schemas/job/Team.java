package org.millrace.schemas.job;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;

/**
 * The hosts that have processes of a run, once it has spread beyond its first. The others, its sisters, join when a
 * task or a hook needs them.
 *
 * @param members the first host, and then the sisters in the order in which they joined
 * @param outcome how the run ends, from when that is known until every host has gone
 * @param refusal why the first sister that could not join did not; or empty
 */
public record Team(List<Member> members, @Nullable RunEnd outcome, String refusal) {
    public enum Presence {
        JOINING,
        /** It takes tasks. */
        READY,
        /** It has no process left, or has been declared down. */
        GONE
    }

    /**
     * @param suspension the number of the last one that it has stopped for
     * @param usage when it last stopped, or went
     */
    public record Member(String host, Presence presence, int suspension, Usage usage) {
        public boolean isGone() {
            return presence == Presence.GONE;
        }
    }

    public static Team of(String firstHost) {
        return new Team(List.of(new Member(firstHost, Presence.READY, 0, Usage.NONE)), null, "");
    }

    public Optional<Member> member(String host) {
        return members.stream().filter(member -> member.host().equals(host)).findFirst();
    }

    /** Those whose word the run waits for. A host that has been released is no longer among them. */
    public List<Member> present(Allocation held) {
        Set<String> hosts = held.hosts();
        return members.stream()
                .filter(member -> !member.isGone() && hosts.contains(member.host()))
                .toList();
    }

    public Usage usage() {
        return members.stream().map(Member::usage).reduce(Usage.NONE, Usage::plus);
    }

    public Team joinedBy(List<String> hosts) {
        Stream<Member> joining = hosts.stream().map(host -> new Member(host, Presence.JOINING, 0, Usage.NONE));
        return new Team(Stream.concat(members.stream(), joining).toList(), outcome, refusal);
    }

    public Team ready(String host) {
        return changing(host, was -> new Member(host, Presence.READY, was.suspension(), was.usage()));
    }

    public Team stopped(String host, int suspension, Usage usage) {
        return changing(host, was -> new Member(host, was.presence(), suspension, usage));
    }

    public Team gone(String host, Usage usage, @Nullable RunEnd outcomeNow, String refusalNow) {
        Team rest = changing(host, was -> new Member(host, Presence.GONE, was.suspension(), usage));
        return new Team(rest.members(), outcomeNow, refusal.isEmpty() ? refusalNow : refusal);
    }

    private Team changing(String host, UnaryOperator<Member> change) {
        List<Member> changed = members.stream()
                .map(member -> member.host().equals(host) ? change.apply(member) : member)
                .toList();
        return new Team(changed, outcome, refusal);
    }
}
