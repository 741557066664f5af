package org.millrace.tools.faults;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.tools.faults.site.Site;
import org.millrace.tools.faults.site.Site.Role;

/**
 * One thing that goes wrong with one host, for a time.
 *
 * @param host which of the role's hosts, from 0
 * @param calm how long the role is left in peace first
 */
record Fault(Role role, int host, Kind kind, Duration calm, Duration length) {
    enum Kind {
        /** SIGKILL. An agent's jobs go on. */
        KILL,
        /** SIGSTOP, and later SIGCONT. */
        PAUSE,
        /** Nothing reaches the host or leaves it. */
        ISOLATE,
        /** Only the brokers are out of reach, so the host's clients still get its view. */
        CUT_FROM_BROKERS,
        /** All its processes are killed, and it comes back with an empty disk. */
        WIPE,
        FILL_DISK
    }

    /** Of every ten faults. A broker takes longest to recover. */
    private static final List<Role> TURNS = List.of(
            Role.SERVER,
            Role.BROKER,
            Role.AGENT,
            Role.SERVER,
            Role.AGENT,
            Role.BROKER,
            Role.AGENT,
            Role.SERVER,
            Role.AGENT,
            Role.AGENT);

    /** A role meets every one of its kinds before it meets any again. */
    static List<Fault> schedule(long seed, int count, Set<Role> roles, Set<Kind> kinds) {
        Random random = new Random(seed);
        Map<Role, Deque<Kind>> decks = new EnumMap<>(Role.class);
        List<Role> turns = TURNS.stream()
                .filter(roles::contains)
                .filter(role -> !kindsFor(role, kinds).isEmpty())
                .toList();
        List<Fault> faults = new ArrayList<>();
        for (int turn = 0; turn < count; turn++) {
            Role role = turns.get(turn % turns.size());
            Deque<Kind> deck = decks.computeIfAbsent(role, unused -> new ArrayDeque<>());
            if (deck.isEmpty()) {
                List<Kind> fresh = new ArrayList<>(kindsFor(role, kinds));
                Collections.shuffle(fresh, random);
                deck.addAll(fresh);
            }
            Kind kind = deck.remove();
            Duration calm = Duration.ofSeconds(random.nextInt(4, 12));
            faults.add(new Fault(role, random.nextInt(Site.HOSTS_PER_ROLE), kind, calm, lengthOf(role, kind, random)));
        }
        return faults;
    }

    /** An agent never calls a broker, and a controller with an empty disk would forget its votes. */
    private static List<Kind> kindsFor(Role role, Set<Kind> wanted) {
        return Stream.of(Kind.values())
                .filter(wanted::contains)
                .filter(kind -> !(role == Role.AGENT && kind == Kind.CUT_FROM_BROKERS))
                .filter(kind -> !(role == Role.BROKER && kind == Kind.WIPE))
                .toList();
    }

    /** A host that stays alive is mostly gone for long enough to be replaced, so that it comes back as a zombie. */
    private static Duration lengthOf(Role role, Kind kind, Random random) {
        if (kind == Kind.KILL || kind == Kind.WIPE) {
            return Duration.ofSeconds(random.nextInt(0, 10));
        }
        boolean mayMisleadReaders = role == Role.BROKER && kind == Kind.CUT_FROM_BROKERS;
        return Duration.ofSeconds(mayMisleadReaders ? random.nextInt(40, 50) : random.nextInt(5, 20));
    }
}
