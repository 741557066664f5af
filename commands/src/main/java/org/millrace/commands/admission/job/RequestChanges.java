package org.millrace.commands.admission.job;

import java.util.List;
import java.util.SortedMap;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.alternative.ListChange;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.admission.AdmissionCommand.Review;

/** Works out a job's requests after a {@code qalter}. */
final class RequestChanges {
    private final Review review;
    private final List<Request> old;
    private final SortedMap<String, String> resources;
    private final Rights rights;
    private final Config config;
    private final ResourceRules rules;

    private RequestChanges(Review review, Rights rights, Config config) {
        this.review = review;
        this.old = review.spec().requests();
        this.resources = ResourceLists.among(review.changes());
        this.rights = rights;
        this.config = config;
        this.rules =
                new ResourceRules(config, Destinations.resolve(review.spec().queue(), config));
    }

    static List<Request> after(Review review, Rights rights, Config config) {
        boolean untouched = review.requests().isEmpty()
                && rights.edits().isEmpty()
                && ResourceLists.among(review.changes()).isEmpty();
        if (untouched) {
            return review.spec().requests();
        }
        List<Request> requests = new RequestChanges(review, rights, config).requests();
        Alternatives.requireFirstEligible(requests);
        return requests;
    }

    private List<Request> requests() {
        if (review.started() && ListChange.replaces(review.requests(), resources)) {
            String form = resources.keySet().stream()
                    .filter(ResourceLists.CHUNK_FORMS::contains)
                    .findFirst()
                    .orElse("select");
            throw PbsError.MODIFY_WHILE_RUNNING.about(" Resource_List." + form);
        }
        rights.requireNoEmptyGroup(review.requests());
        ListChange change = ListChange.of(review.requests(), resources, old.size(), Expansion.of(config));
        return change.replaces() ? replaced(change.lists()) : edited(change.lists());
    }

    private List<Request> edited(List<SortedMap<String, String>> lists) {
        Integer chosen = review.chosen();
        return Alternatives.each(old.size(), index -> {
            SortedMap<String, String> changes = rights.withEdits(index, lists.get(index));
            return changes.isEmpty() || (chosen != null && chosen != index)
                    ? old.get(index)
                    : rules.alter(old.get(index), changes, rights.in(index), review.started());
        });
    }

    private List<Request> replaced(List<SortedMap<String, String>> lists) {
        // New chunks for an ordinary job leave the rest as it was, such as a mem beside nodes.
        boolean staysOrdinary = old.size() == 1 && lists.size() == 1 && ResourceLists.describesChunks(lists.get(0));
        Request base = staysOrdinary ? old.get(0) : survivors();
        return Alternatives.each(lists.size(), index -> rules.alter(base, lists.get(index), rights.in(index), false));
    }

    /** The job-wide resources that all the old requests agree on. */
    private Request survivors() {
        ResourceCatalog catalog = config.resources();
        return new Request(
                ResourceLists.jobWide(
                        ResourceLists.sharedBy(old.stream().map(Request::asked).toList(), catalog), catalog),
                ResourceLists.sharedBy(old.stream().map(Request::resources).toList(), catalog),
                List.of(),
                old.get(0).place());
    }
}
