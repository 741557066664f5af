package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.AttributeDef.Until.RUNNING;
import static org.millrace.model.attribute.AttributeDef.Until.SUBMISSION;
import static org.millrace.model.attribute.AttributeDef.Until.WAITING;
import static org.millrace.model.attribute.Declaration.count;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.numbered;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;
import static org.millrace.model.attribute.Declaration.time;
import static org.millrace.model.attribute.Declaration.variables;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.millrace.model.Limits;

final class JobAttributes {
    private static final int LIST_LENGTH = 64 << 10;
    private static final long YEAR_10000 = 253_402_300_800L;
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_.+-]");

    private static final Allowed NAME = new Allowed(
            "up to " + Limits.JOB_NAME_LENGTH + " letters, digits and -_+.",
            Limits.JOB_NAME_LENGTH,
            name -> Optional.of(NOT_IN_A_NAME.matcher(name).replaceAll("_")));
    private static final Allowed PATH = Allowed.ANY.describedAs("[HOST:]PATH");
    private static final Allowed FILES =
            Allowed.ANY.describedAs("a list of LOCAL@HOST:REMOTE").upTo(LIST_LENGTH);

    static final List<AttributeDef> ALL = List.of(
            text("Job_Name")
                    .setUntil(RUNNING)
                    .byDefault("STDIN")
                    .taking(NAME)
                    .means("Its name (`-N`). Other characters become `_`."),
            text("Job_Owner").means("Who submitted it, as `USER@HOST`."),
            resources("resources_used").means("What it has used."),
            text("job_state")
                    .means(
                            "Q queued, H held, W waiting, R running, S suspended, E exiting, B array begun, X subjob done, F finished."),
            text("queue").setUntil(SUBMISSION).means("Its queue (`-q`). `qmove` changes it."),
            text("server").means("The cluster's name."),
            text("Account_Name").setUntil(WAITING).means("An account for the accounting log (`-A`)."),
            text("Checkpoint")
                    .setUntil(RUNNING)
                    .byDefault("u")
                    .taking(Allowed.oneOf("n", "u"))
                    .means("Jobs are never checkpointed (`-c`)."),
            time("ctime").means("When it was submitted."),
            text("depend")
                    .setUntil(WAITING)
                    .taking(Allowed.ANY
                            .describedAs("a list of TYPE:JOB[:JOB...]")
                            .upTo(LIST_LENGTH))
                    .means("The jobs that it waits for, or that wait for it (`-W depend`)."),
            text("Error_Path").setUntil(WAITING).taking(PATH).means("Where its standard error goes (`-e`)."),
            text("exec_host").means("The hosts and CPUs that it runs on."),
            text("exec_vnode").means("The vnodes that it runs on, with what it holds on each."),
            time("Execution_Time")
                    .setUntil(RUNNING)
                    .taking(Allowed.between(0, YEAR_10000 - 1).describedAs("seconds since 1970"))
                    .means("The earliest time at which it may start (`-a`)."),
            text("group_list")
                    .setUntil(WAITING)
                    .taking(Allowed.listOf("a list of GROUP[@HOST]", "[^\\s@]+(@[^\\s@]+)?"))
                    .means("The group that it runs as, one of its owner's (`-W group_list`)."),
            text("Hold_Types")
                    .setUntil(RUNNING)
                    .byDefault("n")
                    .taking(Allowed.matching("n, or letters from uos", "n|[uos]{1,3}"))
                    .means("Its holds: by its user, an operator or the system (`-h`)."),
            text("Join_Path")
                    .setUntil(WAITING)
                    .byDefault("n")
                    .taking(Allowed.oneOf("oe", "eo", "n"))
                    .means("Sends both streams to the output file, or to the error file (`-j`)."),
            text("Keep_Files")
                    .setUntil(WAITING)
                    .byDefault("n")
                    .taking(Allowed.matching("n, or letters from oed", "n|[oed]{1,3}"))
                    .means("The streams that stay on the node or, with `d`, go straight to their files (`-k`)."),
            text("Mail_Points")
                    .setUntil(RUNNING)
                    .byDefault("a")
                    .taking(Allowed.matching("n, or letters from abej", "n|[abej]{1,4}"))
                    .means("When [mail](mail.md) is sent (`-m`)."),
            text("Mail_Users").setUntil(RUNNING).means("Who gets it (`-M`), in place of its owner."),
            time("mtime").means("When it last changed."),
            text("Output_Path").setUntil(WAITING).taking(PATH).means("Where its standard output goes (`-o`)."),
            number("Priority")
                    .setUntil(RUNNING)
                    .byDefault("0")
                    .taking(Allowed.PRIORITY)
                    .means("The priority that its owner gave it (`-p`)."),
            time("qtime").means("When it entered its queue."),
            text("Remove_Files")
                    .setUntil(WAITING)
                    .taking(Allowed.matching("n, or letters from oe", "n|[oe]{1,2}"))
                    .means("The streams that are thrown away if it succeeds (`-R`)."),
            flag("Rerunable")
                    .setUntil(RUNNING)
                    .byDefault("True")
                    .means("Whether it may be run again from the start (`-r`)."),
            resources("Resource_List")
                    .setUntil(RUNNING)
                    .means("What it asks for (`-l`). Chunks, placement and consumables are fixed once it runs."),
            number("alternative_count").means("How many [alternatives](alternatives.md) it has, if several."),
            numbered("Alternative_List").means("Each of them by its number, as an argument of `-l`."),
            numbered("alternative_comment").means("While it waits, why each of them does."),
            number("selected_alternative").means("The one that it runs or ran with."),
            text("selectedspec").means("The `select` of that one, as it was written."),
            text("schedselect").readBy(MANAGER).means("Its chunks, with defaults."),
            time("stime").means("When it started."),
            time("obittime").means("When it ended."),
            number("session_id").means("The session of its processes."),
            text("Shell_Path_List")
                    .setUntil(WAITING)
                    .taking(Allowed.listOf("a list of PATH[@HOST]", ".+"))
                    .means("The shell that reads a script with no `#!` line (`-S`)."),
            text("jobdir").means("The folder that it starts in."),
            text("stagein").setUntil(WAITING).taking(FILES).means("Files copied in before it starts (`-W stagein`)."),
            text("stageout").setUntil(WAITING).taking(FILES).means("Files copied out after it ends (`-W stageout`)."),
            number("substate").means("PBS's number for the detail of its state."),
            text("User_List")
                    .setUntil(WAITING)
                    .taking(Allowed.listOf("a list of USER[@HOST]", "[^\\s@]+(@[^\\s@]+)?"))
                    .means("The user that it runs as, who must be its owner (`-u`)."),
            variables("Variable_List").means("Its environment (`-v`, `-V`). Only its owner and managers see it."),
            text("euser").readBy(MANAGER).means("The user that it runs as."),
            text("egroup").readBy(MANAGER).means("The group that it runs as."),
            number("queue_rank").readBy(MANAGER).means("Its place in the order of jobs."),
            text("comment")
                    .setUntil(RUNNING)
                    .setBy(OPERATOR)
                    .means("Why it waits, where it runs or how it ended, or a note from an operator or a hook."),
            resources("estimated")
                    .means(
                            "For a top job, the `start_time` and `exec_vnode` that it is expected to get, and with which `alternative`."),
            duration("eligible_time").means("With `eligible_time_enable`, how long it has waited since `etime`."),
            time("etime").means("When it became free to run."),
            text("umask")
                    .setUntil(WAITING)
                    .taking(Allowed.matching("an octal mask such as 0022", "0{0,2}[0-7]{1,3}"))
                    .means("The mask for the files that it makes (`-W umask`)."),
            flag("interactive").setUntil(SUBMISSION).means("Whether it runs on the terminal of its `qsub` (`-I`)."),
            flag("block").setUntil(SUBMISSION).means("Whether `qsub` waits for it to end (`-W block`)."),
            count("run_count").setUntil(SUBMISSION).means("How many times it has been started."),
            number("Stageout_status").means("1 if its files were delivered, else 0."),
            number("Exit_status")
                    .means("Its exit status; 256 plus the number of a signal; below 0 if Millrace ended it."),
            text("Submit_arguments").means("The arguments of `qsub`. Only its owner and managers see them."),
            text("executable").means("The command given after `--`."),
            text("argument_list").means("The arguments of that command."),
            flag("array").means("Shown for an array."),
            text("array_id").means("The array of a subjob."),
            number("array_index").means("The index of a subjob."),
            text("array_state_count").means("The number of subjobs in each state."),
            text("array_indices_submitted")
                    .setUntil(SUBMISSION)
                    .taking(Allowed.ANY
                            .describedAs("a list of FIRST-LAST[:STEP]")
                            .upTo(LIST_LENGTH))
                    .means("The indices of an array (`-J`)."),
            text("array_indices_remaining").means("The indices that have not started."),
            number("history_timestamp").means("When it entered history, in seconds since 1970."),
            text("project")
                    .setUntil(WAITING)
                    .byDefault("_pbs_project_default")
                    .taking(Forms.WORD)
                    .means("Its project, for limits and the accounting log (`-P`)."),
            number("run_version").readBy(MANAGER).means("Rises with each start."),
            text("Submit_Host").means("The host that it was submitted from."),
            count("max_run_subjobs").setUntil(RUNNING).means("The most subjobs that run at once (`-J 1-9%2`)."),
            text("partition")
                    .setUntil(WAITING)
                    .taking(Forms.WORD)
                    .means("Its partition, unless that is the default one. It may ask for one (`-W partition`)."),
            text("work_dir").setUntil(WAITING).means("The folder to start in, instead of the owner's home (`-d`)."),
            text("submit_queue")
                    .onlyWhenNamed()
                    .means("The queue that it was submitted to, which it sees as `PBS_O_QUEUE`."),
            text("submit_dir")
                    .onlyWhenNamed()
                    .means("The folder that it was submitted from, where relative paths start."),
            text("server_instance_id").onlyWhenNamed().means("The same as `owning_server_info`."),
            text("owning_server_info").means("The server process that owns it now."));

    private JobAttributes() {}
}
