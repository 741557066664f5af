package org.millrace.owner;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.millrace.schemas.codec.Families;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.OwnerKind;

/**
 * An owner's dispatch table: a decider for each of its commands and an applier for each of its events. It cannot be
 * built with one missing or repeated.
 */
public final class Rules<S> {
    /** Reads the state, and changes it only by emitting events. */
    @FunctionalInterface
    public interface Decider<S, C> {
        void decide(S state, C command, Step step);
    }

    /** Holds no policy and cannot fail: an old event must replay the same way for ever. */
    @FunctionalInterface
    public interface Applier<S, E> {
        void apply(S state, E event, Instant at);
    }

    private final Map<Class<?>, Decider<S, Command>> deciders;
    private final Map<Class<?>, Applier<S, Event>> appliers;

    private Rules(Builder<S> builder) {
        deciders = Map.copyOf(builder.deciders);
        appliers = Map.copyOf(builder.appliers);
    }

    public static <S> Builder<S> of(OwnerKind kind) {
        return new Builder<>(kind);
    }

    void decide(S state, Command command, Step step) {
        lookUp(deciders, command).decide(state, command, step);
    }

    void apply(S state, Event event, Instant at) {
        lookUp(appliers, event).apply(state, event, at);
    }

    private static <R> R lookUp(Map<Class<?>, R> table, Object record) {
        return requireNonNull(table.get(record.getClass()), () -> record.getClass() + " belongs to another owner");
    }

    public static final class Builder<S> {
        private final OwnerKind kind;
        private final Map<Class<?>, Decider<S, Command>> deciders = new HashMap<>();
        private final Map<Class<?>, Applier<S, Event>> appliers = new HashMap<>();

        private Builder(OwnerKind kind) {
            this.kind = kind;
        }

        public <C extends Command> Builder<S> on(Class<C> type, Decider<S, C> decider) {
            addOnce(deciders, type, (state, command, step) -> decider.decide(state, type.cast(command), step));
            return this;
        }

        public <E extends Event> Builder<S> apply(Class<E> type, Applier<S, E> applier) {
            addOnce(appliers, type, (state, event, at) -> applier.apply(state, type.cast(event), at));
            return this;
        }

        /** Takes the rules of a feature that keeps its own table. */
        public Builder<S> with(UnaryOperator<Builder<S>> more) {
            return more.apply(this);
        }

        public Rules<S> build() {
            requireExactly(kind.commands(), deciders.keySet());
            requireExactly(kind.events(), appliers.keySet());
            return new Rules<>(this);
        }

        private static <R> void addOnce(Map<Class<?>, R> table, Class<?> type, R rule) {
            if (table.putIfAbsent(type, rule) != null) {
                throw new IllegalStateException("two rules for " + type.getSimpleName());
            }
        }

        private void requireExactly(List<Class<?>> families, Set<Class<?>> covered) {
            List<Class<?>> permitted = Families.members(families);
            List<String> wrong = Stream.concat(permitted.stream(), covered.stream())
                    .filter(type -> permitted.contains(type) != covered.contains(type))
                    .map(Class::getSimpleName)
                    .toList();
            if (!wrong.isEmpty()) {
                throw new IllegalStateException(kind + " has a missing or foreign rule for " + wrong);
            }
        }
    }
}
