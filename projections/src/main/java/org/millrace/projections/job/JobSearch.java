package org.millrace.projections.job;

import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.lang3.Strings;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.job.Job;

/** Finds the jobs that have each of some words, in any case, in one of the things that people know a job by. */
final class JobSearch implements Predicate<ListedJob> {
    /** Each word is looked for in every job. */
    private static final int MOST_WORDS = 8;

    private final List<String> words;
    private final String server;

    JobSearch(String text, Config config) {
        words = List.of(text.strip().split("\\s+"));
        server = config.serverName();
        if (words.size() > MOST_WORDS) {
            throw PbsError.BAD_VALUE.about(JobCriteria.SEARCH).advising("give at most " + MOST_WORDS + " words");
        }
    }

    @Override
    public boolean test(ListedJob listed) {
        return words.stream().allMatch(word -> has(listed.job(), word));
    }

    private boolean has(Job job, String word) {
        return Strings.CI.contains(job.spec().attributes().get("Job_Name"), word)
                || Strings.CI.contains(job.owner().user(), word)
                || Strings.CI.contains(job.spec().queue(), word)
                || Strings.CI.contains(job.spec().attributes().get("project"), word)
                || isId(job, word)
                || runsOn(job, word);
    }

    /** A number matches only in full: 7 is not meant to find 70. An array's finds its subjobs too. */
    private boolean isId(Job job, String word) {
        if (!word.startsWith(Long.toString(job.id().number()))) {
            return false;
        }
        return List.of(
                        Long.toString(job.id().number()),
                        job.id().toString(),
                        job.id().at(server),
                        job.id().parent().toString(),
                        job.id().parent().at(server))
                .contains(word);
    }

    private static boolean runsOn(Job job, String word) {
        return job.run().stream()
                .flatMap(run -> run.allocation().slots().stream())
                .anyMatch(slot -> word.equalsIgnoreCase(slot.vnode()) || word.equalsIgnoreCase(slot.host()));
    }
}
