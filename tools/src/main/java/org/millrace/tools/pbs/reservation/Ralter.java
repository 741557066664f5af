package org.millrace.tools.pbs.reservation;

import java.util.Map;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.reservation.ReservationId;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.Syntax.Option;
import org.millrace.tools.pbs.UsageException;

/** Changes a reservation. */
final class Ralter implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_ralter",
            "change a reservation",
            """
        usage: pbs_ralter [-I seconds] [-N reservation_name] [-R start_time] [-E end_time]
                          [-D duration] [-l select=chunks]
                          [-U auth_user_list] [-G auth_group_list] [-H auth_host_list]
                          resv_id
               pbs_ralter --version""",
            RequestOptions.with(
                    new Option("l", "select=CHUNKS", "what to reserve instead"),
                    new Option("I", "SECONDS", "wait for the decision")),
            "pbs_ralter -I 10 -E 1800 R22");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        Map<String, String> changes = RequestOptions.attributes(arguments, caller);
        if (arguments.allOperands().size() != 1 || changes.isEmpty()) {
            throw new UsageException("");
        }
        String id = arguments.allOperands().get(0);
        if (!ReservationId.isWellFormed(id)) {
            throw new UsageException(RequestOptions.malformedId(id));
        }
        caller.out()
                .println("pbs_ralter: "
                        + pbs.call(
                                new Call.AlterReservation(id, changes, RequestOptions.waitSeconds(arguments, false))));
        return 0;
    }
}
