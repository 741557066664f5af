package org.millrace.tools.pbs.status.node;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.control.Pipeline;
import org.millrace.tools.pbs.status.layout.Printable;

/** Sets the offline mark and the comment. Marking a host marks each of its vnodes. */
final class NodeMarks {
    private NodeMarks() {}

    /** Returns a complaint for each node that could not be marked. */
    static List<String> apply(Arguments arguments, Ifl pbs) {
        List<Setting> settings = settings(arguments);
        Map<String, List<String>> byHost = arguments.has("v") ? Map.of() : vnodesByHost(pbs);
        Set<String> complaints = new LinkedHashSet<>();
        Pipeline pipeline = new Pipeline(pbs);
        for (String name : arguments.allOperands()) {
            for (String vnode : byHost.getOrDefault(name, List.of(name))) {
                pipeline.send(
                        () -> new Call.Manage(Verb.SET, ObjectKind.NODE, vnode, settings),
                        refusal -> complaints.add(
                                "Error marking node " + Printable.line(name) + " - " + refusal.getMessage()));
            }
        }
        pipeline.drain();
        return List.copyOf(complaints);
    }

    private static List<Setting> settings(Arguments arguments) {
        List<Setting> settings = new ArrayList<>();
        if (arguments.has("o")) {
            settings.add(new Setting("state", Setting.Operation.ADD, "offline"));
        } else if (arguments.has("r") || arguments.has("c")) {
            settings.add(new Setting("state", Setting.Operation.REMOVE, "offline"));
        }
        arguments
                .value("C")
                .map(comment -> comment.isEmpty() ? Setting.unset("comment") : Setting.set("comment", comment))
                .ifPresent(settings::add);
        return List.copyOf(settings);
    }

    private static Map<String, List<String>> vnodesByHost(Ifl pbs) {
        return pbs.query(Query.all(ObjectKind.NODE).showing(List.of("resources_available"))).orThrow().stream()
                .collect(
                        Collectors.groupingBy(Pbsnodes::hostOf, Collectors.mapping(Status::name, Collectors.toList())));
    }
}
