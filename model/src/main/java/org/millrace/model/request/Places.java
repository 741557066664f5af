package org.millrace.model.request;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.Spelling;
import org.millrace.model.request.Place.Arrangement;
import org.millrace.model.request.Place.Sharing;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Reads the value of {@code place}. */
final class Places {
    private static final String GROUP = "group=";
    private static final List<String> ARRANGEMENTS = List.of("free", "pack", "scatter", "vscatter");
    private static final List<String> SHARINGS = List.of("shared", "excl", "exclhost");

    private Places() {}

    /** @param unsaid the arrangement if the text names none */
    static Place parse(String text, Arrangement unsaid, ResourceCatalog catalog) {
        String arrangement = null;
        String sharing = null;
        String group = null;
        for (String word : Quoting.split(text, ':')) {
            String lower = word.toLowerCase(Locale.ROOT);
            if (ARRANGEMENTS.contains(lower)) {
                arrangement = only(arrangement, lower);
            } else if (SHARINGS.contains(lower)) {
                sharing = only(sharing, lower);
            } else if (lower.startsWith(GROUP)) {
                group = only(group, word);
            } else {
                throw ResourceValues.illegal("place", unknownWord(word));
            }
        }
        return new Place(
                arrangement == null ? unsaid : Arrangement.valueOf(arrangement.toUpperCase(Locale.ROOT)),
                sharing == null ? Sharing.DEFAULT : Sharing.valueOf(sharing.toUpperCase(Locale.ROOT)),
                group == null ? null : groupResource(group.substring(GROUP.length()), catalog));
    }

    private static String only(@Nullable String earlier, String word) {
        if (earlier != null && !earlier.equals(word)) {
            throw ResourceValues.illegal("place", "place cannot be both " + earlier + " and " + word + "; keep one");
        }
        return word;
    }

    private static String groupResource(String name, ResourceCatalog catalog) {
        ResourceDef resource = catalog.find(name)
                .orElseThrow(() -> ResourceValues.illegal(
                        "place",
                        ("there is no resource " + ResourceValues.quoted(name) + " to group by; "
                                        + Spelling.suggestion(name, catalog.names()))
                                .replaceFirst("; $", "")));
        if (!resource.isHostLevel() || resource.isConsumable()) {
            throw ResourceValues.illegal(
                    "place", "group= needs a resource that labels nodes, which " + name + " does not");
        }
        return name;
    }

    private static String unknownWord(String word) {
        return "place cannot be " + ResourceValues.quoted(word) + "; write one of " + String.join(", ", ARRANGEMENTS)
                + ", one of " + String.join(", ", SHARINGS) + ", or group=RESOURCE, with colons between them";
    }
}
