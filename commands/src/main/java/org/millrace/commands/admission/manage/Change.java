package org.millrace.commands.admission.manage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsException;

/**
 * What a request would do to the configuration.
 *
 * @param objection why the jobs that are counted now stand in its way
 */
record Change(List<ConfigObject> changed, List<ConfigObject> removed, Optional<PbsException> objection) {
    static final Change NONE = new Change(List.of(), List.of(), Optional.empty());

    static Change to(ConfigObject object) {
        return new Change(List.of(object), List.of(), Optional.empty());
    }

    static Change removing(ConfigObject object) {
        return new Change(List.of(), List.of(object), Optional.empty());
    }

    Change alsoTo(ConfigObject object) {
        return new Change(Stream.concat(changed.stream(), Stream.of(object)).toList(), removed, objection);
    }

    /** The objects of a configuration, once this change is made to it. */
    Config madeTo(Config config) {
        Stream<ConfigObject> kept = config.objects().filter(object -> !touches(object));
        return new Config(Stream.concat(kept, changed.stream()).toList());
    }

    /** This change and then another, as one. */
    Change then(Change next) {
        return new Change(
                Stream.concat(changed.stream().filter(object -> !next.touches(object)), next.changed.stream())
                        .toList(),
                Stream.concat(removed.stream().filter(object -> !next.touches(object)), next.removed.stream())
                        .toList(),
                objection.or(next::objection));
    }

    private boolean touches(ConfigObject object) {
        return Stream.concat(changed.stream(), removed.stream())
                .anyMatch(own -> own.kind() == object.kind() && own.name().equals(object.name()));
    }

    Change unless(Optional<PbsException> jobsInTheWay) {
        return new Change(changed, removed, jobsInTheWay);
    }
}
