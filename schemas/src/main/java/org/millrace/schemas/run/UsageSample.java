package org.millrace.schemas.run;

/** What a live run had used when its agent last looked. */
public record UsageSample(RunId run, Usage usage) {}
