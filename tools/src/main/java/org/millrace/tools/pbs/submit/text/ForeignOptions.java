package org.millrace.tools.pbs.submit.text;

import static java.util.Map.entry;

import java.util.Map;
import org.millrace.tools.pbs.UsageException;

/** Options of other batch systems, each with the PBS way to say it. */
final class ForeignOptions {
    private static final String CPUS = "-l select=1:ncpus=4";
    private static final String DEPEND = "-W depend=afterok:JOB";
    private static final String EXCLUSIVE = "-l place=excl";
    private static final Map<String, String> PBS_FORMS = Map.ofEntries(
            entry("-pe", CPUS),
            entry("-cwd", "-d . or -l wd"),
            entry("-wd", "-d DIR"),
            entry("-hold_jid", DEPEND),
            entry("-sync", "-W block=true"),
            entry("-tc", "-J 1-100%5"),
            entry("-terse", "nothing, as qsub prints only the id"),
            entry("-hard", "nothing, as every request must be met"),
            entry("-shell", "-S SHELL"),
            entry("-b", "-- COMMAND"),
            entry("-n", CPUS + " for CPUs, or " + EXCLUSIVE + " for whole nodes"),
            entry("--account", "-A ACCOUNT"),
            entry("--array", "-J 1-10"),
            entry("--chdir", "-d DIR"),
            entry("--cpus-per-task", CPUS),
            entry("--dependency", DEPEND),
            entry("--error", "-e PATH"),
            entry("--exclusive", EXCLUSIVE),
            entry("--export", "-v NAME=VALUE or -V"),
            entry("--gpus", "-l select=1:ngpus=1"),
            entry("--gres", "-l select=1:ngpus=1"),
            entry("--job-name", "-N NAME"),
            entry("--mail-type", "-m abe"),
            entry("--mail-user", "-M ADDRESS"),
            entry("--mem", "-l mem=4gb"),
            entry("--mem-per-cpu", "-l select=4:ncpus=1:mem=2gb"),
            entry("--nodes", "-l select=2 -l place=scatter"),
            entry("--ntasks", "-l select=4:ncpus=1:mpiprocs=1"),
            entry("--ntasks-per-node", "-l select=2:ncpus=4:mpiprocs=4"),
            entry("--output", "-o PATH"),
            entry("--partition", "-q QUEUE"),
            entry("--time", "-l walltime=HH:MM:SS"),
            entry("--wrap", "-- COMMAND"));

    private ForeignOptions() {}

    /** Getopt alone would misread some of them: {@code -pe} as a priority, {@code -wd} as a folder. */
    static void refuse(String word) {
        if (word.matches("(?s)--request(=.*)?|--or|--all|-OR|-ALL")) {
            throw new UsageException(
                    "unrecognized option '" + word + "'",
                    "write alternatives like -l select=1:ngpus=1 --OR -l select=4:ncpus=16 --ALL -l walltime=1:00:00");
        }
        String pbsForm = PBS_FORMS.get(word.split("=", 2)[0]);
        if (pbsForm != null) {
            throw new UsageException(
                    "unrecognized option '" + word + "'", "it belongs to another batch system; here, write " + pbsForm);
        }
    }
}
