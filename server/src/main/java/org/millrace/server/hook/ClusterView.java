package org.millrace.server.hook;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.run.Lookup;

/** The cluster as hooks see it: with the rights of the server's account, and read when they ask. */
record ClusterView(Config config, Function<Query, Listing> queries, Function<String, List<Request>> requests) {
    static ClusterView of(ReadModel model, Identity account) {
        return new ClusterView(model.config(), query -> model.query(query, account), model::requestsOf);
    }

    /** None for an ordinary job. */
    List<Request> alternativesOf(Status job) {
        return job.get(Alternatives.COUNT).isEmpty() ? List.of() : requests.apply(job.name());
    }

    /** A job's attributes with this request as its {@code Resource_List}. */
    static SortedMap<String, String> withRequest(Map<String, String> attributes, Request request) {
        SortedMap<String, String> shown = ResourceLists.besides(attributes);
        shown.putAll(ResourceLists.asAttributes(request.resources()));
        shown.put("schedselect", request.schedselect());
        return shown;
    }

    /** Refuses a job that is unknown or finished. */
    Status job(String id) {
        Listing listing = queries.apply(Query.all(ObjectKind.JOB).named(List.of(id)));
        if (!listing.missing().isEmpty()) {
            throw listing.missing().get(0).error().exception();
        }
        return listing.found().iterator().next();
    }

    /** The attributes of each object found, by its name. */
    Map<String, SortedMap<String, String>> answer(Lookup lookup) {
        Query query = Query.all(ObjectKind.valueOf(lookup.kind().toUpperCase(Locale.ROOT)));
        if (!lookup.name().isEmpty() && query.kind() != ObjectKind.SERVER) {
            query = query.named(List.of(lookup.name()));
        }
        if (!lookup.queue().isEmpty()) {
            query = query.where(Criterion.is("queue", lookup.queue()));
        }
        Map<String, SortedMap<String, String>> found = new LinkedHashMap<>();
        queries.apply(query).found().forEach(status -> found.put(status.name(), attributesOf(status)));
        return found;
    }

    static SortedMap<String, String> attributesOf(Status status) {
        SortedMap<String, String> attributes = new TreeMap<>();
        status.attributes().forEach(attribute -> attributes.put(attribute.name(), attribute.value()));
        return attributes;
    }

    /** For each kind of object and for resources, the type of each name. */
    Map<String, Map<String, String>> types() {
        return typesIn(config);
    }

    static Map<String, Map<String, String>> typesIn(Config config) {
        Map<String, Map<String, String>> types = new HashMap<>();
        for (ObjectKind kind :
                List.of(ObjectKind.JOB, ObjectKind.QUEUE, ObjectKind.NODE, ObjectKind.SERVER, ObjectKind.RESERVATION)) {
            types.put(
                    kind.attributes().noun(),
                    kind.attributes().all(config.resources()).stream()
                            .collect(Collectors.toMap(AttributeDef::name, ClusterView::typeOf)));
        }
        types.put(
                "resource",
                config.resources().all().stream()
                        .collect(Collectors.toMap(
                                ResourceDef::name, resource -> resource.type().name())));
        return types;
    }

    private static String typeOf(AttributeDef attribute) {
        return attribute.shape() == AttributeDef.Shape.VALUE
                ? attribute.type().name()
                : attribute.shape().name();
    }
}
