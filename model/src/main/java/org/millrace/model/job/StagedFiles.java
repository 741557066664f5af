package org.millrace.model.job;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.error.PbsError;

/** The value of {@code stagein} or {@code stageout}: {@code LOCAL@HOST:REMOTE}, with commas between files. */
public record StagedFiles(List<Entry> entries) {
    /** A comma inside a path is written with a backslash. */
    private static final Pattern SEPARATOR = Pattern.compile("(?<!\\\\),");

    private static final Pattern FORM = Pattern.compile("([^@\\p{Cntrl}]+)@(\\w[\\w.-]*):(\\P{Cntrl}+)");

    /**
     * @param local the path where the job runs, which if relative starts from the job's folder
     * @param remote the path on {@code host}, which if relative starts from the owner's home
     */
    public record Entry(String local, String host, String remote) {
        @Override
        public String toString() {
            return (local + "@" + host + ":" + remote).replace(",", "\\,");
        }
    }

    /** @param attribute {@code stagein} or {@code stageout}, to name in a refusal */
    public static StagedFiles parse(String attribute, String text) {
        return new StagedFiles(Arrays.stream(SEPARATOR.split(text, -1))
                .map(file -> entry(attribute, file.strip().replace("\\,", ",")))
                .toList());
    }

    private static Entry entry(String attribute, String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || text.endsWith("\\")) {
            throw PbsError.BAD_VALUE
                    .about(attribute)
                    .advising("\"" + text + "\" is not LOCAL@HOST:REMOTE; write it like " + attribute
                            + "=data.txt@head:/archive/data.txt");
        }
        return new Entry(parts.group(1), parts.group(2), parts.group(3));
    }

    @Override
    public String toString() {
        return entries.stream().map(Entry::toString).collect(Collectors.joining(","));
    }
}
