package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeDef.Until;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.StagedFiles;
import org.millrace.model.resource.ValueType;

/** Checks the attributes that someone gives one job, other than its resources, and puts them in their stored form. */
final class JobSettings {
    private static final String HOLD_LETTERS = "uos";
    private static final String NO_HOLDS = "n";

    private final Config config;
    private final Identity owner;
    private final Rights rights;
    private final long number;
    private final long firstUnusedNumber;

    /** @param rights of the caller, who need not be the owner */
    JobSettings(Config config, Identity owner, Rights rights, long number, long firstUnusedNumber) {
        this.config = config;
        this.owner = owner;
        this.rights = rights;
        this.number = number;
        this.firstUnusedNumber = firstUnusedNumber;
    }

    SortedMap<String, String> submitted(SortedMap<String, String> given, String submitDir) {
        SortedMap<String, String> start = new TreeMap<>(Map.of("submit_dir", JobPaths.requireFolder(submitDir)));
        return apply(start, given, Until.SUBMISSION);
    }

    SortedMap<String, String> altered(
            SortedMap<String, String> old, SortedMap<String, String> changes, boolean started) {
        return apply(old, changes, started ? Until.RUNNING : Until.WAITING);
    }

    private SortedMap<String, String> apply(
            SortedMap<String, String> old, SortedMap<String, String> changes, Until stage) {
        SortedMap<String, String> attributes = new TreeMap<>(old);
        JobPaths paths = new JobPaths(owner.host(), old.getOrDefault("submit_dir", "/"));
        changes.forEach((name, text) -> {
            AttributeDef attribute = settable(name, stage);
            if (text.isEmpty()) {
                attributes.remove(attribute.name());
            } else {
                attributes.put(attribute.name(), stored(attribute.name(), attribute.canonical(text), paths));
            }
        });
        AttributeTable.JOB.fillDefaults(attributes);
        requireMayChangeHolds(
                old.getOrDefault("Hold_Types", NO_HOLDS), attributes.getOrDefault("Hold_Types", NO_HOLDS));

        boolean array = attributes.containsKey("array_indices_submitted");
        if (!array && attributes.containsKey("max_run_subjobs")) {
            throw PbsError.NOT_AN_ARRAY.exception().advising("max_run_subjobs needs -J");
        }
        if (array && "True".equals(attributes.get("interactive"))) {
            throw PbsError.BAD_VALUE.about("interactive").advising("an array cannot be interactive");
        }
        String stem = attributes.get("Job_Name") + ".";
        String suffix = number + (array ? ".^array_index^" : "");
        attributes.putIfAbsent("Output_Path", paths.beside(stem + "o" + suffix));
        attributes.putIfAbsent("Error_Path", paths.beside(stem + "e" + suffix));
        return attributes;
    }

    private AttributeDef settable(String name, Until stage) {
        AttributeDef attribute = AttributeTable.JOB.require(name);
        if (!attribute.isSettableBy(rights.over(attribute.name()))
                || (attribute.until() == Until.SUBMISSION && stage != Until.SUBMISSION)) {
            throw PbsError.READ_ONLY.about(" " + attribute.name());
        }
        if (attribute.holdsResources() || name.contains(".")) {
            throw PbsError.UNDEFINED_ATTRIBUTE.about(name).advising("resources go in the job's resource list");
        }
        if (attribute.until().compareTo(stage) < 0) {
            throw PbsError.MODIFY_WHILE_RUNNING.about(" " + attribute.name());
        }
        return attribute;
    }

    private String stored(String name, String value, JobPaths paths) {
        return switch (name) {
            case "Output_Path", "Error_Path" -> paths.withHost(value);
            case "work_dir" -> paths.absolute(value);
            case "Hold_Types" -> sortedHolds(value);
            case "depend" -> dependencies(value);
            case "stagein", "stageout" -> StagedFiles.parse(name, value).toString();
            case "array_indices_submitted" -> indices(value);
            case "group_list" -> group(value);
            case "User_List" -> onlyOwner(value);
            default -> value;
        };
    }

    private static String sortedHolds(String typed) {
        String letters = HOLD_LETTERS
                .chars()
                .mapToObj(Character::toString)
                .filter(typed::contains)
                .collect(Collectors.joining());
        return letters.isEmpty() ? NO_HOLDS : letters;
    }

    private void requireMayChangeHolds(String before, String asked) {
        String after = rights.callersOwn("Hold_Types", asked).orElse(before);
        Role role = rights.role();
        if (before.contains("o") != after.contains("o") && !role.includes(Role.OPERATOR)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only an operator may set or clear hold o");
        }
        if (before.contains("s") != after.contains("s") && !role.includes(Role.MANAGER)) {
            throw PbsError.UNAUTHORIZED.exception().advising("only a manager may set or clear hold s");
        }
    }

    /** A number that has not been given out would come to mean somebody else's job. */
    private String dependencies(String typed) {
        Dependencies dependencies = Dependencies.parse(typed, config::isThisServer);
        for (Dependencies.Entry entry : dependencies.entries()) {
            if (entry.job().number() >= firstUnusedNumber) {
                throw PbsError.UNKNOWN_JOB.about(entry.id() + "." + config.serverName());
            }
            if (entry.job().number() == number) {
                throw PbsError.BAD_DEPENDENCY.exception().advising("a job cannot depend on itself");
            }
        }
        return dependencies.toString();
    }

    private String indices(String typed) {
        IndexSet indices = IndexSet.parse(typed);
        QueueEntry.requireArraySize(indices.size(), config.server());
        return indices.toString();
    }

    /** Of a list of {@code GROUP[@HOST]}, the one for this server, else the one with no host. */
    private String group(String typed) {
        List<String> entries = ValueType.items(typed);
        String group = entries.stream()
                .filter(entry -> entry.contains("@") && config.isThisServer(entry.substring(entry.indexOf('@') + 1)))
                .findFirst()
                .or(() -> entries.stream().filter(entry -> !entry.contains("@")).findFirst())
                .map(JobSettings::withoutHost)
                .orElseThrow(
                        () -> PbsError.BAD_GROUP.exception().advising("group_list names no group for this server"));
        if (!group.equals(owner.group()) && !owner.groups().contains(group)) {
            throw PbsError.BAD_GROUP.exception().advising(owner.user() + " is not in group " + group);
        }
        return group;
    }

    private String onlyOwner(String users) {
        if (!ValueType.items(users).stream().map(JobSettings::withoutHost).allMatch(owner.user()::equals)) {
            throw PbsError.BAD_USER.exception().advising("a job runs as its owner, " + owner.user());
        }
        return users;
    }

    private static String withoutHost(String entry) {
        return entry.replaceFirst("@.*", "");
    }
}
