package org.millrace.commands.admission.manage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.AttributeEditor;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.FailAction;
import org.millrace.model.config.HookEvent;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.provision.Provisioners;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.admission.AdmissionCommand.Manage;

/** Plans the creation, change or deletion of a hook. PBS gives every refusal about a hook the same error number. */
final class HookChanges {
    private static final String USUAL_FREQUENCY = "120";

    private HookChanges() {}

    static Change plan(Manage command, Identity caller, Config config) {
        config.requireHookAccess(caller);
        try {
            return switch (command.verb()) {
                case CREATE -> edit(create(command.name(), config), command.settings(), config);
                case SET -> edit(existing(command.name(), config), command.settings(), config);
                case DELETE -> Change.removing(existing(command.name(), config));
            };
        } catch (PbsException refusal) {
            throw PbsError.HOOK_ERROR.saying(refusal.getMessage()).advising(refusal.advice());
        }
    }

    private static ConfigObject create(String name, Config config) {
        if (config.find(ObjectKind.HOOK, name).isPresent()) {
            throw PbsError.HOOK_ERROR.saying("hook name '" + name + "' already registered, try another name");
        }
        return NewObjects.start(ObjectKind.HOOK, name, config);
    }

    private static ConfigObject existing(String name, Config config) {
        return config.find(ObjectKind.HOOK, name)
                .orElseThrow(() ->
                        PbsError.HOOK_ERROR.saying("hook not found").advising(config.nearest(ObjectKind.HOOK, name)));
    }

    private static Change edit(ConfigObject before, List<Setting> settings, Config config) {
        SortedMap<String, String> attributes = new AttributeEditor(ObjectKind.HOOK, Role.MANAGER, config.resources())
                .edit(before.attributes(), settings);
        AttributeTable.HOOK.fillDefaults(attributes);
        if (attributes.containsKey("script")) {
            attributes.putIfAbsent("script_type", "python");
        }
        List<String> events = ValueType.items(attributes.getOrDefault("event", ""));
        settleFailAction(attributes, events);
        if (events.contains(HookEvent.PERIODIC.word()) || events.contains(HookEvent.EXECHOST_PERIODIC.word())) {
            attributes.putIfAbsent("freq", USUAL_FREQUENCY);
        } else {
            String dropped = attributes.remove("freq");
            if (dropped != null && !dropped.equals(before.attributes().get("freq"))) {
                throw PbsError.BAD_VALUE
                        .about("freq")
                        .advising("freq is only for a hook with event=periodic or exechost_periodic");
            }
        }
        settleProvisionResources(attributes, before, config);
        return Change.to(before.with(attributes));
    }

    /** As {@code +=} leaves it, a list may hold "none" too. */
    private static void settleFailAction(SortedMap<String, String> attributes, List<String> events) {
        List<String> asked = ValueType.items(attributes.getOrDefault("fail_action", ""));
        List<String> kept = new ArrayList<>();
        for (FailAction action : FailAction.values()) {
            List<String> suited = action.events().stream().map(HookEvent::word).toList();
            if (!asked.contains(action.word())) {
                continue;
            }
            if (Collections.disjoint(suited, events)) {
                throw PbsError.BAD_VALUE
                        .about("fail_action")
                        .advising(action.word() + " is only for a hook with event " + String.join(" or ", suited));
            }
            kept.add(action.word());
        }
        attributes.put("fail_action", kept.isEmpty() ? "none" : String.join(",", kept));
    }

    /** A name whose resource has been deleted since it was listed may stay. */
    private static void settleProvisionResources(
            SortedMap<String, String> attributes, ConfigObject before, Config config) {
        if (!ValueType.items(attributes.getOrDefault("event", "")).contains(HookEvent.PROVISION.word())) {
            String dropped = attributes.remove(Provisioners.RESOURCES);
            if (dropped != null && !dropped.equals(before.attributes().get(Provisioners.RESOURCES))) {
                throw PbsError.BAD_VALUE
                        .about(Provisioners.RESOURCES)
                        .advising("it is only for a hook with event=provision");
            }
            return;
        }
        for (String name :
                ValueType.items(attributes.computeIfAbsent(Provisioners.RESOURCES, unset -> ResourceCatalog.IMAGE))) {
            if (!name.equals(Provisioners.EVERY_RESOURCE)
                    && !config.resources().provisioned().containsKey(name)
                    && !before.list(Provisioners.RESOURCES).contains(name)) {
                throw PbsError.BAD_VALUE
                        .about(Provisioners.RESOURCES)
                        .advising(name + " is not a provisioning resource");
            }
        }
    }
}
