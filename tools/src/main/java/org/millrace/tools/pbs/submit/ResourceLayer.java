package org.millrace.tools.pbs.submit;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Refusal;
import org.millrace.tools.pbs.submit.text.Source;

/** The resources that one place gives a job: the server's default arguments, the script, or the command line. */
final class ResourceLayer {
    private final Groups<Choice> groups;
    private final Caller caller;
    private boolean expanded;

    ResourceLayer(Groups<Choice> groups, Caller caller) {
        this.groups = groups;
        this.caller = caller;
    }

    List<Choice> choices() {
        return Stream.concat(groups.alternatives().stream(), Stream.of(groups.shared(Choice::value)))
                .flatMap(group -> group.values().stream())
                .toList();
    }

    /** Those that stand for several values, if they have been turned into these. */
    List<Choice> expandedChoices() {
        return expanded
                ? choices().stream().filter(ResourceLayer::needsExpanding).toList()
                : List.of();
    }

    /** The {@code --ALL} group or the only one, as written. */
    SortedMap<String, String> shared() {
        return Groups.texts(groups.shared(Choice::value), Choice::value);
    }

    boolean hasSeveralGroups() {
        return groups.hasSeveral();
    }

    boolean isOrdinary() {
        return !groups.hasSeveral() && Expansion.isPlain(shared());
    }

    /** What the server is sent of each group between the {@code --OR}s. */
    List<Map<String, String>> groupsToSend() {
        return groups.alternatives().stream().map(this::toSend).toList();
    }

    Map<String, String> sharedToSend() {
        return toSend(groups.shared(Choice::value));
    }

    List<SortedMap<String, String>> alternatives(Supplier<Expansion> site) {
        if (isOrdinary()) {
            return List.of(shared());
        }
        expanded = true;
        expandedChoices().forEach(AttributeValues::refuseShellVariable);
        try {
            return site.get().expand(groupsToSend(), sharedToSend());
        } catch (PbsException refused) {
            List<String> lines = expandedChoices().stream()
                    .filter(choice -> choice.source().kind() != Source.Kind.COMMAND_LINE)
                    .map(Choice::quote)
                    .limit(Blame.MOST_QUOTES)
                    .toList();
            throw refused.error().isOutage() ? refused : Refusal.of(refused, lines);
        }
    }

    private Map<String, String> toSend(Map<String, Choice> group) {
        return Groups.texts(group, choice -> JsonFiles.valueOf(choice.name(), choice.value(), caller));
    }

    private static boolean needsExpanding(Choice choice) {
        return !Expansion.isPlain(Map.of(choice.name(), choice.value()));
    }
}
