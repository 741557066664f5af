package org.millrace.commands.admission.manage;

import java.util.Collection;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;

/** Starts a queue, resource or hook, with no attributes and last in listings. */
final class NewObjects {
    /** Of each kind. Every shard holds them all on its heap. */
    private static final int MOST = 1000;

    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.-]{0,254}");

    private NewObjects() {}

    static ConfigObject start(ObjectKind kind, String name, Config config) {
        String noun = kind.attributes().noun();
        if (!NAME.matcher(name).matches()) {
            throw PbsError.INVALID_NAME
                    .about(Allowed.quoted(name))
                    .advising("a " + noun + "'s name starts with a letter, and has letters, digits and _.-");
        }
        Collection<ConfigObject> others = config.all(kind);
        if (others.size() >= MOST) {
            throw PbsError.TOO_LARGE.exception().advising("a cluster has at most " + MOST + " " + noun + "s");
        }
        long last = others.stream().mapToLong(ConfigObject::serial).max().orElse(0);
        return new ConfigObject(kind, name, last + 1, new TreeMap<>());
    }
}
