package org.millrace.commands.admission.manage;

import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.policy.ScheduledResources;
import org.millrace.model.access.Role;
import org.millrace.model.alternative.JobWideParts;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans the creation, change or deletion of a site's resource. */
final class ResourceChanges {
    /** Built in here but not in PBS, so sites' set-up scripts define it. */
    private static final String GPUS = "ngpus";

    private static final int NAME_LENGTH = 63;

    private final Config config;
    private final QueuedCounts counts;

    ResourceChanges(Config config, QueuedCounts counts) {
        this.config = config;
        this.counts = counts;
    }

    Change plan(Manage command, Role role) {
        AttributeEditor editor = new AttributeEditor(ObjectKind.RESOURCE, role, config.resources());
        if (command.name().equals(GPUS) && command.verb() != Verb.DELETE) {
            requireUsualGpus(editor.edit(new TreeMap<>(), command.settings()));
            return Change.NONE;
        }
        ConfigObject before = switch (command.verb()) {
            case CREATE -> create(command.name());
            case SET ->
                ProvisionSettings.predefined(command.name(), config).orElseGet(() -> siteResource(command.name()));
            case DELETE -> siteResource(command.name());
        };
        if (command.verb() == Verb.DELETE) {
            return ifUnused(Change.removing(before), before.name());
        }
        SortedMap<String, String> attributes = editor.edit(before.attributes(), command.settings());
        AttributeTable.RESOURCE.fillDefaults(attributes);
        ConfigObject resource = ProvisionSettings.checked(before.with(attributes), before);
        requireCoherent(resource);
        if (!meaning(resource).equals(meaning(before))) {
            return ifUnused(Change.to(resource), resource.name());
        }
        return ProvisionSettings.meaning(resource).equals(ProvisionSettings.meaning(before))
                ? Change.to(resource)
                : ifNoJobNames(Change.to(resource), resource.name());
    }

    private static void requireUsualGpus(SortedMap<String, String> asked) {
        if (!asked.getOrDefault("type", "long").equals("long")
                || !asked.getOrDefault("flag", "hn").matches("hnq?m?")) {
            throw PbsError.INVALID_REQUEST.exception().advising(GPUS + " is built in, with type=long and flag=nh");
        }
    }

    private ConfigObject create(String name) {
        config.resources().names().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .ifPresent(existing -> {
                    throw PbsError.DUPLICATE_IN_LIST.exception().advising("there is already a resource " + existing);
                });
        if (name.contains(".") || name.length() > NAME_LENGTH) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(name))
                    .advising("a resource's name has no dots and at most " + NAME_LENGTH + " characters");
        }
        if (name.equals(JsonSelect.NAME) || name.equals(JobWideParts.NAME)) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(name))
                    .advising("-l " + name + " lists a job's alternatives, so no job could ask for this resource");
        }
        return NewObjects.start(ObjectKind.RESOURCE, name, config);
    }

    private ConfigObject siteResource(String name) {
        if (ResourceCatalog.BUILT_IN.find(name).isPresent()) {
            throw PbsError.INVALID_REQUEST.exception().advising(name + " is built in");
        }
        return config.find(ObjectKind.RESOURCE, name)
                .orElseThrow(() -> PbsError.UNKNOWN_RESOURCE
                        .exception()
                        .advising(Spelling.suggestion(name, config.resources().names())));
    }

    /** What stored values and amounts depend on. Who may see or ask for the resource is not part of it. */
    private static String meaning(ConfigObject resource) {
        return resource.text("type").orElseThrow() + " "
                + resource.text("flag").orElse("").replaceAll("[rim]", "");
    }

    private static void requireCoherent(ConfigObject object) {
        ResourceDef resource = Config.resourceDef(object);
        String on = " on resource \"" + resource.name() + "\"";
        if (resource.has('i') && resource.has('r')) {
            throw erroneous("'i' and 'r'" + on);
        }
        if (resource.isConsumedOnNodes() && !resource.isHostLevel()) {
            throw erroneous("'" + (resource.has('n') ? 'n' : 'f') + "' without 'h'" + on);
        }
        if (resource.has('n') && resource.has('f')) {
            throw erroneous("'n' and 'f'" + on);
        }
        if (resource.isConsumable() && !resource.type().isNumeric()) {
            throw erroneous("'n', 'f', or 'q'" + on + " which is type string, string_array, or boolean");
        }
    }

    private static PbsException erroneous(String flags) {
        return PbsError.BAD_VALUE.saying("Erroneous to have flag " + flags + ".");
    }

    private Change ifUnused(Change change, String name) {
        Stream.concat(config.all(ObjectKind.QUEUE).stream(), Stream.of(config.server()))
                .forEach(object -> requireUnusedOn(object, name));
        ScheduledResources.requireUnused(name, config);
        return ifNoJobNames(change, name);
    }

    private Change ifNoJobNames(Change change, String name) {
        return change.unless(Optional.of(counts.inCluster().users().getOrDefault(name, 0L))
                .filter(jobs -> jobs > 0)
                .map(jobs -> PbsError.RESOURCE_BUSY
                        .about("on job")
                        .advising("unfinished jobs that name " + name + ": " + jobs)));
    }

    private static void requireUnusedOn(ConfigObject object, String name) {
        Pattern inLayout = Pattern.compile("(^|[:+]|group=)\\s*" + Pattern.quote(name) + "\\s*($|[:+=<>!])");
        object.attributes().forEach((key, value) -> {
            boolean isLayout = key.matches("resources_default\\.(select|place|nodes)");
            boolean isListed =
                    key.equals(ReleaseList.ATTRIBUTE) && ValueType.items(value).contains(name);
            if (isListed
                    || AttributeTable.partOf(key).equals(name)
                    || (isLayout && inLayout.matcher(value).find())) {
                throw PbsError.RESOURCE_BUSY
                        .about("on " + object.kind().attributes().noun())
                        .advising("first unset " + object.title() + " " + key);
            }
        });
    }
}
