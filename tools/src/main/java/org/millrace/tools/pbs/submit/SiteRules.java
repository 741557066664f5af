package org.millrace.tools.pbs.submit;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.model.Limits;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Query;

/** Asks the server, once and only when needed, what reading alternatives depends on. */
final class SiteRules implements Supplier<Expansion> {
    private final Ifl pbs;
    private @Nullable Expansion known;

    SiteRules(Ifl pbs) {
        this.pbs = pbs;
    }

    @Override
    public Expansion get() {
        if (known == null) {
            known = new Expansion(limit(), new ResourceCatalog(siteResources()));
        }
        return known;
    }

    private int limit() {
        return pbs.query(Query.all(ObjectKind.SERVER).showing(List.of(Expansion.LIMIT))).orThrow().stream()
                .flatMap(server -> server.get(Expansion.LIMIT).stream())
                .findFirst()
                .map(Integer::parseInt)
                .orElse(Limits.ALTERNATIVES);
    }

    private List<ResourceDef> siteResources() {
        return pbs.query(Query.all(ObjectKind.RESOURCE)).orThrow().stream()
                .map(resource -> new ResourceDef(
                        resource.name(),
                        ValueType.valueOf(resource.get("type").orElse("string").toUpperCase(Locale.ROOT)),
                        resource.get("flag").orElse(""),
                        false))
                .toList();
    }
}
