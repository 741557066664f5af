package org.millrace.scheduler;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Candidate;

/** Nodes, requests and configuration objects, written as an admin or a user would write them. */
public final class Samples {
    public static final List<ConfigObject> RESOURCES = List.of(
            object(ObjectKind.RESOURCE, "rack", "type=string_array flag=h"),
            object(ObjectKind.RESOURCE, "fast", "type=boolean flag=h"),
            object(ObjectKind.RESOURCE, "gen", "type=long flag=h"),
            object(ObjectKind.RESOURCE, "scratch", "type=size flag=hn"),
            object(ObjectKind.RESOURCE, "dongles", "type=long flag=fh"),
            object(ObjectKind.RESOURCE, "seats", "type=long flag=q"),
            object(ObjectKind.RESOURCE, "weight", "type=float"));
    public static final ResourceCatalog CATALOG = new Config(RESOURCES).resources();

    private Samples() {}

    /** Reads {@code name=value} pairs with spaces between them. */
    public static SortedMap<String, String> pairs(String text) {
        SortedMap<String, String> pairs = new TreeMap<>();
        Arrays.stream(text.split(" "))
                .filter(pair -> !pair.isEmpty())
                .forEach(
                        pair -> pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1)));
        return pairs;
    }

    public static ConfigObject object(ObjectKind kind, String name, String attributes) {
        return new ConfigObject(kind, name, 0, pairs(attributes));
    }

    /** A vnode that is its own host. Its serial is the number in its name. */
    public static Node node(String name, String attributes) {
        return vnode(name, name, attributes);
    }

    /** Resources are named without {@code resources_available}. */
    public static Node vnode(String name, String host, String attributes) {
        SortedMap<String, String> full = new TreeMap<>();
        pairs(attributes)
                .forEach((key, value) ->
                        full.put(CATALOG.find(key).isPresent() ? "resources_available." + key : key, value));
        return new Node(
                name, Long.parseLong(name.replaceAll("\\D", "")), host, full, true, false, "spool-" + host, false);
    }

    public static Node inState(Node node, boolean up, boolean offline) {
        return new Node(
                node.name(),
                node.serial(),
                node.host(),
                node.attributes(),
                up,
                offline,
                node.spool(),
                node.sharesHost());
    }

    public static Request request(String resources) {
        return Requests.build(pairs(resources), RequestDefaults.initial(), CATALOG);
    }

    public static Tally.Holder holder(String queue, String user) {
        return new Tally.Holder(queue, user, "staff", "apollo");
    }

    /** The first version of a job whose rank is its number. */
    public static Candidate candidate(JobId job, Tally.Holder holder, String... requests) {
        List<Request> built = Arrays.stream(requests).map(Samples::request).toList();
        return new Candidate(job, 1, holder, job.number(), 0, Instant.EPOCH, built);
    }

    public static Candidate candidate(long number, String... requests) {
        return candidate(JobId.of(number), holder("workq", "alice"), requests);
    }
}
