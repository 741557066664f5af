package org.millrace.tools.pbs.submit;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.submit.text.Notes;
import org.millrace.tools.pbs.submit.text.OptionWords;
import org.millrace.tools.pbs.submit.text.Refusal;
import org.millrace.tools.pbs.submit.text.Source;

/** Changes jobs. */
final class Qalter implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "qalter",
            "change jobs. An empty value, as in -l mem=, unsets.",
            """
            usage: qalter [-a date_time] [-A account_string] [-c n] [-e path]
            \t[-h hold_list] [-j oe|eo|n] [-k keep] [-l resource_list]
            \t[-m mail_options] [-M user_list] [-N jobname] [-o path] [-p priority]
            \t[-R o|e|oe] [-r y|n] [-S path] [-u user_list] [-W dependency_list]
            \t[-P project_name] [--OR -l resource_list]... [--ALL -l resource_list]
            \tjob_identifier...
                   qalter --version
            """,
            SharedOptions.and(new Option("h", "HOLDS", "replace the holds: letters from uos, or n")),
            """
            qalter -l walltime=4:00:00 -N longer 12.head
            # select, jsonselect or --OR replaces all of a waiting job's alternatives; any other -l changes each.
            qalter -l select=1:ncpus=8 --OR -l select=2:ncpus=4 13.head
            """);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Arguments parse(List<String> words) {
        Arguments arguments = OptionWords.commandLine(SYNTAX, words, new Notes());
        if (arguments.allOperands().isEmpty()) {
            throw new UsageException("");
        }
        if (arguments.options().isEmpty()) {
            throw new UsageException("nothing to change");
        }
        return arguments;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        try {
            Notes notes = new Notes();
            Choices choices = Choices.of(arguments.options(), Source.COMMAND_LINE);
            AttributeValues values = new AttributeValues(caller, notes);
            SortedMap<String, String> changes = values.forChange(choices);
            ResourceLayer resources = choices.resources(caller);
            values.reviewResources(resources.choices());
            changes.putAll(ResourceLists.asAttributes(resources.sharedToSend()));
            notes.print(SYNTAX, caller);
            return alter(arguments.allOperands(), changes, resources.groupsToSend(), caller, pbs);
        } catch (Refusal refusal) {
            return refusal.report(SYNTAX, caller);
        }
    }

    private static int alter(
            List<String> ids, Map<String, String> changes, List<Map<String, String>> requests, Caller caller, Ifl pbs) {
        int status = 0;
        for (String typed : ids) {
            String id = typed.strip();
            if (!JobRef.isWellFormed(id)) {
                status = new Refusal(Refusal.FAILURE, "illegally formed job identifier: " + id).report(SYNTAX, caller);
                continue;
            }
            try {
                pbs.call(new Call.AlterJob(id, changes, requests));
            } catch (PbsException refused) {
                if (refused.error().isOutage()) {
                    throw refused;
                }
                Invocation.report(SYNTAX.name(), caller, refused.getMessage() + " " + id, refused.advice());
                status = Invocation.exitStatus(refused.error());
            }
        }
        return status;
    }
}
