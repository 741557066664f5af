package org.millrace.tools.pbs.reservation;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsException;
import org.millrace.model.reservation.ReservationId;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;
import org.millrace.tools.pbs.control.Failures;
import org.millrace.tools.pbs.control.ThisServer;

/** Deletes reservations, each on its own. */
final class Rdel implements PbsCommand {
    private static final Syntax SYNTAX = new Syntax(
            "pbs_rdel",
            "delete reservations and their jobs",
            "usage: pbs_rdel resv_identifier...\n       pbs_rdel --version",
            List.of(),
            "pbs_rdel R22 S30");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        if (arguments.allOperands().isEmpty()) {
            throw new UsageException("");
        }
        Failures failures = new Failures(SYNTAX.name(), caller);
        ThisServer server = new ThisServer(pbs);
        for (String id : arguments.allOperands()) {
            if (ReservationId.isWellFormed(id)) {
                delete(id, pbs, server, failures);
            } else {
                failures.addMalformed(RequestOptions.malformedId(id));
            }
        }
        return failures.exitStatus();
    }

    private static void delete(String id, Ifl pbs, ThisServer server, Failures failures) {
        try {
            pbs.deleteReservation(id);
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            failures.add(
                    refusal.getMessage() + " " + server.fullId(id),
                    refusal.advice(),
                    Invocation.exitStatus(refusal.error()));
        }
    }
}
