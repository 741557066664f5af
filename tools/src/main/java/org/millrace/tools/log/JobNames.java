package org.millrace.tools.log;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.model.reservation.ReservationId;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.tools.launcher.daemon.LocalCluster;

/** Reads job ids as the users of one cluster type them. */
record JobNames(Config server) {
    static JobNames of(LocalCluster cluster) {
        return of(cluster.home().shared().serverName(), new LocalAccounts().host());
    }

    static JobNames of(String name, String host) {
        SortedMap<String, String> attributes = new TreeMap<>(Map.of("server_host", host));
        return new JobNames(new Config(List.of(new ConfigObject(ObjectKind.SERVER, name, 0, attributes))));
    }

    ReservationId parseReservation(String id) {
        return ReservationId.parse(id, server::isThisServer);
    }

    JobRef parse(String id) {
        try {
            return JobRef.parse(id, server::isThisServer);
        } catch (PbsException refusal) {
            throw refusal.error() == PbsError.UNKNOWN_JOB
                    ? PbsError.UNKNOWN_JOB.about(id).advising("this server is " + server.serverName())
                    : refusal;
        }
    }
}
