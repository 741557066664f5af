package org.millrace.scheduler.backlog;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.millrace.model.request.Request;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.ClassKey;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.SchedulerRow.OpenOffer;
import org.millrace.schemas.scheduler.Turn;

/** Puts stored offers into their classes all at once. A question about the past waits for this, so it must be quick. */
final class BulkJoin {
    /** An offer that stands for those like it, with the class of each request and the turns gathered for that class. */
    private record Model(OpenOffer offer, List<RequestClass> classes, List<List<Turn>> turns) {}

    private final RequestClasses classes;
    private final Grouping grouping;
    private final IdentityHashMap<RequestClass, List<Turn>> gathered = new IdentityHashMap<>();

    /** By first request. Equal ones are mostly one object, which spares hashing them. */
    private final IdentityHashMap<Request, Model> models = new IdentityHashMap<>();

    BulkJoin(RequestClasses classes, Grouping grouping) {
        this.classes = classes;
        this.grouping = grouping;
    }

    /** Returns the class of each of its requests. It is their member only after {@link #finish}. */
    List<RequestClass> add(OpenOffer offer) {
        Candidate candidate = offer.candidate();
        Request first = candidate.requests().get(0);
        Model model = models.get(first);
        if (model == null || !waitAlike(model.offer(), offer)) {
            model = modelOf(offer);
            models.put(first, model);
        }
        for (int request = 0; request < model.turns().size(); request++) {
            model.turns().get(request).add(grouping.sorting().turnOf(candidate, request));
        }
        return model.classes();
    }

    void finish() {
        gathered.forEach((waiting, turns) -> classes.fill(waiting, SortedTurns.of(turns)));
    }

    private boolean waitAlike(OpenOffer one, OpenOffer other) {
        return grouping.putsTogether(one.candidate(), other.candidate())
                && one.deferred().equals(other.deferred());
    }

    private Model modelOf(OpenOffer offer) {
        List<RequestClass> own = new ArrayList<>();
        List<List<Turn>> turns = new ArrayList<>();
        for (ClassKey key : grouping.keysOf(offer.candidate(), offer.deferred())) {
            RequestClass waiting = classes.of(key);
            own.add(waiting);
            turns.add(gathered.computeIfAbsent(waiting, first -> new ArrayList<>()));
        }
        return new Model(offer, own, turns);
    }
}
