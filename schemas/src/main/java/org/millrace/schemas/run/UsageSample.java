package org.millrace.schemas.run;

import org.jspecify.annotations.Nullable;

/**
 * What a live run had used on one host when its agent last looked.
 *
 * @param host null from an agent, whose connection tells it
 */
public record UsageSample(RunId run, Usage usage, @Nullable String host) {
    public UsageSample(RunId run, Usage usage) {
        this(run, usage, null);
    }
}
