package org.millrace.tools.faults;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.millrace.tools.faults.site.Host;
import org.millrace.tools.faults.site.Service;
import org.millrace.tools.faults.site.Site;
import org.millrace.tools.faults.site.Site.Role;

/** Brings faults about and mends them. The hosts of one role fail one at a time, and the roles fail side by side. */
final class Saboteur {
    private final Site site;
    private final Journal journal;
    private final BooleanSupplier runHasFailed;

    Saboteur(Site site, Journal journal, BooleanSupplier runHasFailed) {
        this.runHasFailed = runHasFailed;
        this.site = site;
        this.journal = journal;
    }

    /** Returns once the role has recovered from the last of its faults. */
    void afflict(Role role, List<Fault> schedule) throws Exception {
        for (Fault fault : schedule) {
            if (fault.role() == role && !runHasFailed.getAsBoolean()) {
                Thread.sleep(fault.calm().toMillis());
                Host host = site.hosts(role).get(fault.host());
                Progress.say(
                        fault.kind() + " " + host + " for " + fault.length().toSeconds() + " s");
                inflict(fault, host, site.service(host));
                site.awaitReady(role);
                Progress.say(host + " is back");
            }
        }
    }

    private void inflict(Fault fault, Host host, Service service) throws IOException, InterruptedException {
        long millis = fault.length().toMillis();
        switch (fault.kind()) {
            case KILL -> {
                service.kill();
                Thread.sleep(millis);
                service.start();
            }
            case PAUSE -> {
                service.signal("STOP");
                Thread.sleep(millis);
                service.signal("CONT");
            }
            case ISOLATE -> {
                host.isolate();
                Thread.sleep(millis);
                host.reconnect();
            }
            case CUT_FROM_BROKERS -> {
                host.cutFrom(site.hosts(Role.BROKER));
                Thread.sleep(millis);
                host.reconnect();
            }
            case WIPE -> {
                service.kill();
                host.killEverything();
                journal.noteCrash(host.name());
                site.keepLog(host);
                host.wipeDisk();
                Thread.sleep(millis);
                service.start();
            }
            case FILL_DISK -> keepDiskFull(fault, host, service);
        }
    }

    private static void keepDiskFull(Fault fault, Host host, Service service) throws IOException, InterruptedException {
        Instant end = Instant.now().plus(fault.length());
        while (Instant.now().isBefore(end)) {
            host.fillDisk();
            Thread.sleep(100);
        }
        host.freeDisk();
        // Kafka halts when it cannot write. Millrace's own daemons must recover by themselves.
        if (fault.role() == Role.BROKER) {
            service.kill();
            service.start();
        }
    }
}
