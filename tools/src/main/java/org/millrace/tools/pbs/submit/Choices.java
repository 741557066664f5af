package org.millrace.tools.pbs.submit;

import static java.util.Map.entry;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;
import org.millrace.tools.pbs.Arguments.Given;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.submit.ValueLists.Item;
import org.millrace.tools.pbs.submit.text.Choice;
import org.millrace.tools.pbs.submit.text.Choice.Target;
import org.millrace.tools.pbs.submit.text.Refusal;
import org.millrace.tools.pbs.submit.text.ShellWords;
import org.millrace.tools.pbs.submit.text.Source;

/**
 * The options that count, out of all that were given. Values are checked only afterwards, so that the command line can
 * stand in for a directive that would be refused.
 */
final class Choices {
    /** The resource that is none: {@code -l wd} starts the job where qsub ran. */
    static final String START_HERE = "wd";

    private static final Map<String, String> ATTRIBUTES = Map.ofEntries(
            entry("a", "Execution_Time"),
            entry("A", "Account_Name"),
            entry("c", "Checkpoint"),
            entry("d", "work_dir"),
            entry("e", "Error_Path"),
            entry("h", "Hold_Types"),
            entry("I", "interactive"),
            entry("j", "Join_Path"),
            entry("J", "array_indices_submitted"),
            entry("k", "Keep_Files"),
            entry("m", "Mail_Points"),
            entry("M", "Mail_Users"),
            entry("N", "Job_Name"),
            entry("o", "Output_Path"),
            entry("p", "Priority"),
            entry("P", "project"),
            entry("q", "queue"),
            entry("r", "Rerunable"),
            entry("R", "Remove_Files"),
            entry("S", "Shell_Path_List"),
            entry("t", "array_indices_submitted"),
            entry("u", "User_List"),
            entry("w", "work_dir"));

    /** From the weakest to the strongest. */
    private final Map<String, Choice> byKey = new LinkedHashMap<>();

    /** Resources are apart, since they compete only within a group. */
    private final Groups<Choice> resources = new Groups<>();

    static Choices of(List<Given> options, Source source) {
        Choices choices = new Choices();
        choices.add(options, source);
        return choices;
    }

    /** As if each had been given with {@code -l} on the command line. */
    static Choices ofResources(Map<String, String> resources) {
        Choices choices = new Choices();
        resources.forEach((name, value) -> choices.resources
                .current()
                .put(
                        name,
                        new Choice(
                                Target.RESOURCE, name, value, "l", "-l " + name + "=" + value, Source.COMMAND_LINE)));
        return choices;
    }

    void add(List<Given> options, Source source) {
        for (Given option : options) {
            String written = ((option.name().length() > 1 ? "--" : "-") + option.name() + " " + option.value()).strip();
            String attribute = ATTRIBUTES.get(option.name());
            Choice whole = new Choice(
                    attribute == null ? Target.COMMAND : Target.ATTRIBUTE,
                    attribute == null ? option.name() : attribute,
                    option.value(),
                    option.name(),
                    written,
                    source);
            switch (option.name()) {
                case "l", "OR", "ALL" -> addResources(whole);
                case "W" ->
                    nonEmpty(ValueLists.attributes(option.value()), whole).forEach(item -> addAttribute(item, whole));
                case "v" -> ValueLists.variables(option.value()).forEach(item -> addVariable(item, whole));
                default -> put(whole);
            }
        }
    }

    private static List<Item> nonEmpty(List<Item> items, Choice whole) {
        if (items.isEmpty()) {
            throw whole.illegal("write NAME=VALUE");
        }
        return items;
    }

    private void addResources(Choice whole) {
        try {
            resources.divideAt(whole.option());
            if (whole.option().equals("l")) {
                nonEmpty(ValueLists.resources(whole.value()), whole).forEach(item -> addResource(item, whole));
            }
        } catch (PbsException refused) {
            throw Refusal.of(refused, List.of(whole.quote()));
        }
    }

    private void addResource(Item item, Choice whole) {
        if (item.name().equals(START_HERE)) {
            String wanted = ValueType.BOOLEAN
                    .canonical(item.value() == null ? "true" : item.value())
                    .orElseThrow(() -> whole.illegal("wd takes no value; to name a folder, write -d DIR"));
            String folder = wanted.equals("True") ? "." : "~";
            put(new Choice(Target.ATTRIBUTE, "work_dir", folder, "l", "-l wd", whole.source()));
            return;
        }
        Choice resource = assignment(Target.RESOURCE, item, whole);
        // Nextflow puts its user's directives first, and relies on them winning.
        if (whole.source().kind() == Source.Kind.COMMAND_LINE) {
            resources.current().remove(resource.name());
        }
        resources.current().putIfAbsent(resource.name(), resource);
    }

    private void addAttribute(Item item, Choice whole) {
        String name = AttributeTable.JOB
                .find(item.name())
                .map(AttributeDef::name)
                .filter(item.name()::equalsIgnoreCase)
                .orElse(item.name());
        put(assignment(Target.ATTRIBUTE, new Item(name, item.value()), whole));
    }

    private void addVariable(Item item, Choice whole) {
        if (item.name().isEmpty() || item.name().chars().anyMatch(ShellWords::isBlank)) {
            throw whole.illegal("\"" + item.name() + "\" is not a variable's name; write NAME=VALUE or NAME='a,b'");
        }
        // The value stays out of messages, since it may be a secret.
        Target target = item.value() == null ? Target.INHERITED_VARIABLE : Target.VARIABLE;
        String value = item.value() == null ? "" : item.value();
        put(new Choice(target, item.name(), value, "v", "-v " + item.name(), whole.source()));
    }

    private static Choice assignment(Target target, Item item, Choice whole) {
        if (item.value() == null || !item.name().matches("[\\w.-]+")) {
            AttributeValues.refuseShellVariable(whole);
            throw whole.illegal("\"" + item.name() + "\" is not NAME=VALUE");
        }
        String written = "-" + whole.option() + " " + item.name() + "=" + item.value();
        return new Choice(target, item.name(), item.value(), whole.option(), written, whole.source());
    }

    private void put(Choice choice) {
        byKey.remove(choice.key());
        byKey.put(choice.key(), choice);
    }

    /** Lets {@code stronger} win, choice by choice, in all but resources. {@link RequestList} does that for those. */
    void overrideWith(Choices stronger) {
        stronger.byKey.values().forEach(this::put);
    }

    ResourceLayer resources(Caller caller) {
        return new ResourceLayer(resources, caller);
    }

    List<Choice> all(Target target) {
        return byKey.values().stream()
                .filter(choice -> choice.target() == target)
                .toList();
    }

    /** An option that steers the command, by its letter. */
    Optional<Choice> option(String letter) {
        return Optional.ofNullable(byKey.get(Target.COMMAND + " " + letter));
    }
}
