package org.millrace.tools.demo;

import java.util.List;

/** What the demo shows, in order. */
final class Scenes {
    static final List<Scene> ALL = List.of(
            new Scene("A cluster of two nodes, with Kafka inside", Scenes::start),
            new Scene("A job, and the events that it causes", Scenes::firstJob),
            new Scene("A job that has to wait says why", Scenes::waiting),
            new Scene("A job falls back to its second choice", Scenes::secondChoice),
            new Scene("An array of jobs", Scenes::array),
            new Scene("An urgent job suspends another, which keeps its memory", Scenes::preemption),
            new Scene("A node is rebooted into the image that a job asks for", Scenes::provisioning),
            new Scene("Two partitions, each with its own scheduler", Scenes::partitions),
            new Scene("Jobs outlive the server", Scenes::crash),
            new Scene("The state is what the events say", Scenes::verify));

    private Scenes() {}

    private static void start(Stage stage) {
        stage.type("millrace up --name demo --nodes 2 --ncpus 2 --mem 4gb");
        stage.type("pbsnodes -aSj");
    }

    private static void firstJob(Stage stage) {
        stage.write("hello.sh", """
                #!/bin/sh
                #PBS -N hello
                #PBS -l select=2:ncpus=1:mem=1gb
                #PBS -l place=scatter
                #PBS -j oe
                #PBS -o hello.out
                echo "Hello from $PBS_JOBID, which was given" $(cat "$PBS_NODEFILE")
                """);
        stage.type("cat hello.sh");
        String job = stage.type("qsub hello.sh");
        stage.awaitState(job, "F");
        stage.type("cat hello.out");
        stage.say("Nothing is stored but events in a Kafka log. These are the job's:");
        stage.type("millrace events --job " + job);
    }

    private static void verify(Stage stage) {
        stage.say("Replay all that has happened here, the crash included, and compare it with the live stores.");
        stage.type("millrace replay --verify");
    }

    private static void waiting(Stage stage) {
        String big = stage.type("qsub -N big -l select=2:ncpus=2 -- /bin/sleep 120");
        stage.awaitState(big, "R");
        String small = stage.type("qsub -N small -l ncpus=1 -- /bin/true");
        stage.await("qstat -f " + small + " | grep -q comment");
        stage.type("qstat -s");
        stage.say("The scheduler acts on events, so the small job starts as soon as the big one is gone.");
        stage.type("qdel " + big);
        stage.awaitState(small, "F");
        stage.type("qstat -x " + big + " " + small);
    }

    private static void secondChoice(Stage stage) {
        stage.write("either.sh", """
                #!/bin/sh
                #PBS -j oe -o either.out
                #PBS -l select=2:ncpus=2 -l walltime=10:00
                #PBS --OR -l select=1:ncpus=2 -l walltime=20:00
                echo "Got choice $PBS_ALTERNATIVE, with $PBS_NP CPUs"
                """);
        stage.type("cat either.sh");
        stage.say("It would like both nodes, but another job is in the way.");
        String other = stage.type("qsub -N other -- /bin/sleep 120");
        stage.awaitState(other, "R");
        String job = stage.type("qsub either.sh");
        stage.awaitState(job, "F");
        stage.type("cat either.out");
        stage.type("qstat -xf " + job + " | grep -E 'Alternative_List|selected'");
        stage.type("qdel " + other);
        stage.awaitState(other, "F");
    }

    private static void array(Stage stage) {
        String array = stage.type(
                "echo 'echo $PBS_ARRAY_INDEX squared is $((PBS_ARRAY_INDEX * PBS_ARRAY_INDEX))' | qsub -N square -J 1-6");
        stage.awaitState(array, "F");
        stage.type("cat square.o*");
    }

    private static void preemption(Stage stage) {
        stage.type("qmgr -c 'create queue urgent queue_type=e,enabled=t,started=t,priority=200'");
        stage.type("qmgr -c 'set server restrict_res_to_release_on_suspend=ncpus'");
        String slow = stage.type("qsub -N slow -l select=2:ncpus=2:mem=3gb -- /bin/sleep 120");
        stage.awaitState(slow, "R");
        String rush = stage.type("qsub -N rush -q urgent -l select=1:ncpus=1:mem=1gb -- /bin/sleep 120");
        stage.awaitState(rush, "R");
        stage.say("The slow job's processes are stopped. It gave back its CPUs, and its 3gb are still counted.");
        stage.type("qstat -f " + slow + " | grep -E 'job_state|resources_released'");
        stage.type("pbsnodes n1 | grep -E 'resources_assigned.(mem|ncpus)'");
        stage.type("qdel " + rush);
        stage.awaitState(slow, "R");
        stage.type("qstat " + slow);
        stage.type("qdel " + slow);
        stage.awaitState(slow, "F");
    }

    private static void provisioning(Stage stage) {
        stage.write("reimage.sh", """
                #!/bin/sh
                # Here a reboot is a restart of the node's agent.
                node=$(sed 's/.*"vnode":"\\([^"]*\\)".*/\\1/')
                millrace agent restart "$node" >&2 && echo '{"accept": true}'
                """);
        stage.type("cat reimage.sh");
        stage.type("qmgr -c 'create hook reimage event=provision,alarm=60'");
        stage.type("qmgr -c 'import hook reimage application/x-executable default reimage.sh'");
        stage.type("qmgr -c 'set node n2 provision_enable=true,resources_available.aoe=\"rhel,sles\"'");
        String job = stage.type("qsub -l select=1:aoe=sles -- /bin/true");
        stage.awaitState(job, "F");
        stage.type("tracejob " + job + " | grep -i 'S .*provision'");
        stage.type("pbsnodes n2 | grep aoe");
    }

    private static void partitions(Stage stage) {
        stage.type("qmgr -c 'create sched side partition=side,scheduling=true'");
        stage.type("qmgr -c 'set node n2 partition=side'");
        stage.type("qmgr -c 'create queue sideq queue_type=e,enabled=t,started=t,partition=side'");
        stage.say("Stop the default scheduler. The other one has its own stream, and goes on.");
        stage.type("qmgr -c 'set sched default scheduling=false'");
        String stopped = stage.type("qsub -N stopped -- /bin/true");
        String going = stage.type("qsub -N going -q sideq -- /bin/true");
        stage.awaitState(going, "F");
        stage.type("qstat -xf " + stopped + " " + going + " | grep -E 'Job Id|job_state|exec_vnode|partition'");
        stage.type("qmgr -c 'set sched default scheduling=true'");
        stage.awaitState(stopped, "F");
        stage.type("qmgr -c 'unset node n2 partition'");
    }

    private static void crash(Stage stage) {
        stage.write("survivor.sh", """
                #!/bin/sh
                cd "$PBS_O_WORKDIR"
                echo started >> survivor.log
                timeout 120 sh -c 'until [ -e go ] || [ ! -e survivor.log ]; do sleep 0.1; done'
                echo ended >> survivor.log
                exit 7
                """);
        String job = stage.type("qsub survivor.sh");
        stage.await("test -s survivor.log");
        stage.say(
                "Kill the server, its broker and the agents while the job runs, and let it end with nobody watching.");
        stage.type("kill -9 " + stage.read("millrace status | awk '$1 == \"server\" { print $3 }'"));
        stage.type("touch go");
        stage.await("grep -q ended survivor.log");
        stage.type("millrace up");
        stage.awaitState(job, "F");
        stage.say("It ran once, and its exit status is known.");
        stage.type("cat survivor.log");
        stage.type("qstat -xf " + job + " | grep -E 'job_state|Exit_status'");
    }
}
