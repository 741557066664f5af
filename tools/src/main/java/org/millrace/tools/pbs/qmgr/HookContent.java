package org.millrace.tools.pbs.qmgr;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.millrace.model.status.Status;

/** What a hook's file holds, and the attribute that keeps it in base64. */
enum HookContent {
    PYTHON("script"),
    EXECUTABLE("script"),
    CONFIG("config");

    final String attribute;

    HookContent(String attribute) {
        this.attribute = attribute;
    }

    static Optional<HookContent> of(String contentType) {
        return Arrays.stream(values())
                .filter(content -> content.contentType().equalsIgnoreCase(contentType))
                .findFirst();
    }

    static List<String> contentTypes() {
        return Arrays.stream(values()).map(HookContent::contentType).toList();
    }

    /** As {@code script_type} has it. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String contentType() {
        return "application/x-" + word();
    }

    /** The hook's file in base64, if it has one of this content. */
    Optional<String> in(Status hook) {
        boolean ofThisType =
                this == CONFIG || hook.get("script_type").orElse("python").equals(word());
        return hook.get(attribute).filter(encoded -> ofThisType);
    }
}
