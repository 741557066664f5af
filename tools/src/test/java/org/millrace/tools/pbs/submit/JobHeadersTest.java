package org.millrace.tools.pbs.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.pbs.submit.QsubRun.header;
import static org.millrace.tools.pbs.submit.QsubRun.qsub;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options as people write them. A slash between blanks starts another directive. */
class JobHeadersTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -f | select=1:ncpus=1 ncpus=1 nodect=1 place=pack Job_Name=STDIN
            -l select=2:ncpus=4:mem=8gb | ncpus=8 mem=16gb nodect=2 place=free
            -lselect=1:ncpus=8:mem=32gb / -lwalltime=12:00:00 | ncpus=8 mem=32gb walltime=12:00:00
            -l select=4 | select=4 ncpus=4 nodect=4
            -l select=ncpus=4:mem=2gb | select=ncpus=4:mem=2gb nodect=1
            -l select=2:ncpus=8:mpiprocs=2:ompthreads=4 | ncpus=16 mpiprocs=4
            -l select=1:ncpus=1:mem=4gb+3:ncpus=8:mem=2gb | ncpus=25 mem=10gb nodect=4
            -l select=1:ncpus=4:ngpus=2 | ngpus=2
            -l select=1:ncpus=0:ngpus=1 | ncpus=0 ngpus=1
            -l select=2:ncpus=4,place=scatter:excl,walltime=1:00:00 | ncpus=8 place=scatter:excl walltime=01:00:00
            -l select=1:ncpus=2:host=n3 | select=1:ncpus=2:host=n3
            -l ncpus=16 / -l mem=32GB | ncpus=16 mem=32gb nodect=1 place=pack select=1:mem=32gb:ncpus=16
            -l select=1:ncpus=4 / -l mem=8gb | select=1:ncpus=4:mem=8gb
            -l nodes=2:ppn=4 | select=2:ncpus=4:mpiprocs=4 ncpus=8 nodect=2 place=scatter
            -l nodes=2:ppn=4,mem=16gb | mem=16gb select=2:ncpus=4:mpiprocs=4:mem=8gb
            -l nodes=1:ppn=4:gpus=1 | select=1:ncpus=4:ngpus=1:mpiprocs=4 ngpus=1
            -l nodes=n1:ppn=2+n2:ppn=2 | select=1:ncpus=2:host=n1:mpiprocs=2+1:ncpus=2:host=n2:mpiprocs=2
            -l procs=28 | select=28:ncpus=1:mpiprocs=1 place=free
            -l nodes=1:ppn=4 / -l pmem=2gb | pmem=2gb select=1:ncpus=4:mpiprocs=4
            -t 1-10 | array_indices_submitted=1-10
            -t 0-99%5 | array_indices_submitted=0-99 max_run_subjobs=5
            -J 0-99%5 -r n | array_indices_submitted=0-99 max_run_subjobs=5 Rerunable=False
            -t 1,3,7-9 | array_indices_submitted=1,3,7-9
            -J 1-1 | array_indices_submitted=1-1
            -J 1\u20139 | array_indices_submitted=1-9
            -J 1-9:2 -o run.^array_index^ | array_indices_submitted=1-9:2 Output_Path=/home/alice/run.^array_index^
            -d /scratch/run | work_dir=/scratch/run
            -d . | work_dir=/home/alice
            -w runs/a | work_dir=/home/alice/runs/a
            -l wd | work_dir=/home/alice
            -l walltime=60,wd,mem=1gb | work_dir=/home/alice walltime=00:01:00 mem=1gb
            -W depend=afterokarray:7[],afterany:8,umask=022 | depend=afterokarray:7[],afterany:8 umask=022
            -l walltime=4:00:00 | walltime=04:00:00
            -l walltime=0:10:0 | walltime=00:10:00
            -l walltime=120:00:00 | walltime=120:00:00
            -l walltime=1800 | walltime=00:30:00
            -l walltime=24:00 | walltime=00:24:00
            -l walltime=00:90:00 | walltime=01:30:00
            -l walltime=1:12:00:00,cput=1-12:00:00 | walltime=36:00:00 cput=36:00:00
            -l walltime=1h30m,cput=2d | walltime=01:30:00 cput=48:00:00
            -l mem=4Gb,pmem=4G,vmem=2097152K | mem=4gb pmem=4gb vmem=2097152kb
            -l mem=4GiB,pmem=512MiB | mem=4gb pmem=512mb
            -l select=2:mem=4GiB:vmem=5GB | select=2:mem=4gb:vmem=5GB mem=8gb vmem=10gb
            -l mem=1.5gb | mem=1536mb
            -l select=1:mem=1.5gb | select=1:mem=1536mb
            -l mem=30 | mem=30b
            \u2013l walltime=1:00:00 \u2014N a \u2212j oe | walltime=01:00:00 Job_Name=a Join_Path=oe
            -N \u201crun1\u201d | Job_Name=run1
            -N \u201crun 1\u201d | Job_Name=run_1
            -N\u00a0run1\u00a0-j\u00a0oe | Job_Name=run1 Join_Path=oe
            -m ae -M a@example.org -N run1 | Mail_Points=ae Mail_Users=a@example.org Job_Name=run1
            -l ncpus=4, mem=2gb | ncpus=4 mem=2gb
            -l ncpus=4 , mem = 2gb -N a | ncpus=4 mem=2gb Job_Name=a
            -l walltime = 1:00:00 | walltime=01:00:00
            -l walltime= 1:00:00 | walltime=01:00:00
            -l select=1:ncpus=2: mem=1gb + 2:ncpus=1 | select=1:ncpus=2:mem=1gb+2:ncpus=1
            -N 2_group | Job_Name=2_group
            -N=run1 | Job_Name=run1
            -j oe -k doe -mae -r n -p 10 | Join_Path=oe Keep_Files=doe Mail_Points=ae Rerunable=False Priority=10
            -p -10 -h -R oe -c n | Priority=-10 Hold_Types=u Remove_Files=oe Checkpoint=n
            -A ab12 -P cd34 -q workq@head | Account_Name=ab12 project=cd34 queue=workq@head
            -S /bin/bash -u alice | Shell_Path_List=/bin/bash User_List=alice
            -o out.log -e logs/ | Output_Path=/home/alice/out.log Error_Path=/home/alice/logs/
            -o . -e ../err | Output_Path=/home/alice/ Error_Path=/home/alice/../err
            -o head:/tmp/out -e head:err | Output_Path=head:/tmp/out Error_Path=head:~/err
            -o $HOME/run.$PBS_JOBID.out -e ~/err | Output_Path=$HOME/run.$PBS_JOBID.out Error_Path=~/err
            -o ${PBS_JOBNAME}.out -d ${PBS_O_WORKDIR} | Output_Path=/home/alice/${PBS_JOBNAME}.out work_dir=${PBS_O_WORKDIR}
            -W group_list=g1,umask=0022 | group_list=g1 umask=0022
            -W stagein=a@head:/x,b@head:/y | stagein=a@head:/x,b@head:/y
            -W colour=red | colour=red
            -a 1530 | Execution_Time=1798212600
            -a 202612251530.00 | Execution_Time=1798212600
            -a 1130 | Execution_Time=1798284600
            """)
    void meansTheSameInADirectiveAndOnTheCommandLine(String options, String expected) {
        assertThat(header(options).shown()).containsAllEntriesOf(pairs(expected));
        assertThat(qsub(words(options)).shown()).containsAllEntriesOf(pairs(expected));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -q workq   # the usual queue, isn't it | queue=workq
            -m ae   ## | Mail_Points=ae
            -A a#b -M '#x' | Account_Name=a#b Mail_Users=#x
            -N\ta\t-j\toe | Job_Name=a Join_Path=oe
            -l walltime=1:00:00 / -l walltime=2:00:00 / -N a / -N b | walltime=01:00:00 Job_Name=b
            -J 1-3 / -t 1-5 | array_indices_submitted=1-5
            -N "my job (2)" | Job_Name=my_job__2_
            -N="run1" | Job_Name=run1
            -l "select=2:ncpus=2,walltime=60" | ncpus=4 walltime=00:01:00
            -l select="2:ncpus=2" | select=2:ncpus=2
            -l software="a,b=c" | software=a,b=c
            """)
    void readsDirectivesAsAShellWould(String directives, String expected) {
        assertThat(header(directives).shown()).containsAllEntriesOf(pairs(expected));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l select=2:ncpus=4 / -l mem=8gb | 5 | resource is: mem; line 3: -l mem=8gb; each chunk
            -l select=1:mem=1gb / -l mem=8gb | 5 | resource is: mem; line 2; line 3; keep only one
            -l select=1:ncpus=4:walltime=1:00:00 | 4 | specification: walltime; line 2; comma
            -l select=1:ncpu=4 | 187 | Unknown resource: ncpu; line 2: -l select=1:ncpu=4; did you mean ncpus?
            -N a / -l waltime=60 | 187 | Resource_List.waltime; line 3; did you mean walltime?
            -l place=scatter:pack | 166 | Resource_List.place; line 2; both scatter and pack
            -l filesystems=home:eagle | 187 | Unknown resource Resource_List.filesystems; qmgr
            -l nodes=1:bigmem | 187 | Unknown resource: bigmem; line 2
            -l nodes=2 / -l select=2 | 6 | nodes and select; line 2; line 3
            -l walltime=-5 | 166 | walltime; HH:MM:SS; line 2
            -l walltime=soon | 166 | Illegal attribute or resource value Resource_List.walltime; HH:MM:SS
            -l walltime= | 166 | walltime; HH:MM:SS
            -l mem=4gigs | 166 | Resource_List.mem; 4gigs
            -l ncpus=2.5 | 166 | Resource_List.ncpus; 2.5
            -l ncpus=-1 | 166 | Resource_List.ncpus; -1
            -l select=1:ncpus=many | 166 | value select.ncpus; line 2; many
            -l walltime=$TIME | 166 | $TIME; not expanded; command line; line 2
            -N ${SAMPLE} | 2 | illegal -N value; ${SAMPLE}; not expanded; command line; line 2
            -pe smp 4 | 1 | directive error; line 2: -pe smp 4; select=1:ncpus=4
            -cwd | 1 | -cwd; -l wd
            --mem=4G | 1 | --mem=4G; -l mem=4gb
            -Y | 1 | invalid option -- 'Y'; line 2
            -N | 1 | requires an argument; line 2
            -N two words | 1 | "words" is not an option; line 2
            -N "open | 1 | unmatched quote; line 2
            -l ncpus | 2 | illegal -l value; line 2; NAME=VALUE
            -J 10-1 | 2 | illegal -J value; 10-1; line 2
            -J 1-5:0 | 2 | illegal -J value
            -t 1-5%few | 2 | illegal -t value; few
            -j xy | 2 | illegal -j value; oe
            -p 5000 | 2 | illegal -p value; 1023
            -a noon | 2 | illegal -a value; hhmm
            -W depend=whenever:13 | 2 | illegal -W value; whenever
            -W block=perhaps | 2 | illegal -W value; perhaps
            -W stagein=nonsense | 2 | illegal -W value; LOCAL@HOST:REMOTE
            -c s | 2 | illegal -c value; checkpoint
            -C '#X' | 2 | illegal -C value; command line
            -I | 181 | line 2: -I; interactive
            -X | 181 | line 2: -X; interactive
            -W interactive=true | 181 | interactive
            -m aj | 1 | without array job
            -v UNSET | 3 | UNSET is not set; line 2
            """)
    void refusesWithTheLineAndWhatToWrite(String directives, int status, String fragments) {
        assertThat(header(directives).refused(status)).contains(fragments.split("; ", -1));
    }

    @ParameterizedTest(name = "{0} under {1}")
    @CsvSource(delimiter = '|', textBlock = """
            -N a -l walltime=60,mem=1gb | -N b -l walltime=120 | Job_Name=b walltime=00:02:00 mem=1gb
            -l nodes=2 | -l select=3 | select=3 place=free
            -l select=3 | -l nodes=2 | select=2:ncpus=1 place=scatter
            -l ncpus=2,mem=1gb | -l select=1:ncpus=4 | select=1:ncpus=4:mem=1gb
            -N $SAMPLE -l walltime=$TIME | -N s1 -l walltime=60 | Job_Name=s1 walltime=00:01:00
            -J 1-9%2 | -W max_run_subjobs=4 | max_run_subjobs=4
            -N a | -l walltime=60 -l walltime=120 | walltime=00:02:00
            """)
    void theCommandLineWins(String directives, String commandLine, String expected) {
        assertThat(header(directives, words(commandLine)).shown()).containsAllEntriesOf(pairs(expected));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            -l walltime=24:00 | minutes and seconds
            -l mem=30 | bytes
            -l select=1:mem=30:ncpus=2 | bytes
            \u2013N a | long dash
            -v A=$B | not expanded
            -o $SCRATCH/out | $SCRATCH
            """)
    void notesGoOnlyToATerminal(String directive, String note) {
        assertThat(header(directive, "job.sh").notes()).contains("line 2", note).hasLineCount(1);
        assertThat(header(directive).accepted()).isNotNull();
    }

    private static String[] words(String options) {
        return options.replace(" / ", " ").split(" +", -1);
    }

    private static Map<String, String> pairs(String expected) {
        return Arrays.stream(expected.split(" ", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
