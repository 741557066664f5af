package org.millrace.server.gateway;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.projections.ReadModel;
import org.millrace.projections.why.Explainer;
import org.millrace.projections.why.Hindsight;
import org.millrace.server.past.TimeTravel;

/** Answers "why": from the present for a job that waits, and from the end of its wait for one that no longer does. */
final class Explanations {
    private static final int MOST_KEPT = 256;

    /** The configuration is part of it, since it decides what the caller may see. */
    private record Question(String job, Instant moment, Identity caller, Config rights) {}

    private final TimeTravel past;

    /** A page asks again and again, and a journey is slow. */
    private final Map<Question, Explanation> recalled = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Question, Explanation> eldest) {
            return size() > MOST_KEPT;
        }
    });

    Explanations(TimeTravel past) {
        this.past = past;
    }

    /** @param at null for the present */
    Explanation of(String job, @Nullable Instant at, Identity caller, ReadModel present) {
        ReadModel model = at == null ? present : past.to(at);
        Explanation now = ask(model, job, caller);
        List<Instant> moments = now.cause() == Cause.NOTHING
                ? model.examine(caller, evidence -> new Explainer(evidence).lateInItsWait(job))
                : List.of();
        try {
            return moments.stream()
                    .map(moment -> recall(new Question(now.job(), moment, caller, present.config())))
                    .filter(then -> then.cause() != Cause.NOTHING)
                    .findFirst()
                    .map(then -> Hindsight.of(now, then))
                    .orElse(now);
        } catch (PbsException outOfReach) {
            return Hindsight.without(now, outOfReach);
        }
    }

    private Explanation recall(Question question) {
        Explanation then = recalled.get(question);
        if (then == null) {
            then = ask(past.to(question.moment()), question.job(), question.caller());
            recalled.put(question, then);
        }
        return then;
    }

    private static Explanation ask(ReadModel model, String job, Identity caller) {
        return model.examine(caller, evidence -> new Explainer(evidence).why(job));
    }
}
