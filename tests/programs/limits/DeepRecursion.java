/** Compiled code recurses as deep as programs expect, whatever is inlined into it. */
public class DeepRecursion {
    static final Object LOCK = new Object();
    static final int DEPTH = 3000;

    public static void main(String[] args) {
        long warm = 0;
        for (int i = 0; i < 6000; i++) warm += toWideLeaf(3) + toLockingLeaf(3) + manyValues(1, 2, 3, 4, 3) + inPhases(3, i);
        System.out.println(warm);
        System.out.println(toWideLeaf(DEPTH));
        System.out.println(toLockingLeaf(DEPTH));
        System.out.println(manyValues(1, 2, 3, 4, DEPTH));
        System.out.println(inPhases(DEPTH, 1));
    }

    static int toWideLeaf(int n) { return n == 0 ? wide() : toWideLeaf(n - 1) + 1; }

    static int toLockingLeaf(int n) { return n == 0 ? wideAndLocking() : toLockingLeaf(n - 1) + 1; }

    static long manyValues(long a, double b, long c, float d, int n) {
        return n == 0 ? a + (long) b + c + (long) d : manyValues(c, d + 1, a + 1, (float) b, n - 1) + 1;
    }

    /** Many values live across a call, but few at once. */
    static long inPhases(int n, long x) {
        x = mix(mix(mix(mix(mix(mix(mix(mix(x))))))));
        x = mix(mix(mix(mix(mix(mix(mix(mix(x))))))));
        return n == 0 ? x : inPhases(n - 1, x) % 1000 + 1;
    }

    static long mix(long x) {
        long a = x * 3, b = x ^ 5, c = x + 7;
        return (Long.toString(x & 7).length() + a + b + c) & 0xffff;
    }

    static int wide() {
        long v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21,
            v22, v23, v24, v25, v26, v27, v28, v29, v30, v31, v32, v33, v34, v35, v36, v37, v38, v39, v40, v41,
            v42, v43, v44, v45, v46, v47, v48, v49, v50, v51, v52, v53, v54, v55, v56, v57, v58, v59, v60, v61,
            v62, v63, v64, v65, v66, v67, v68, v69, v70, v71, v72, v73, v74, v75, v76, v77, v78, v79, v80, v81,
            v82, v83, v84, v85, v86, v87, v88, v89, v90, v91, v92, v93, v94, v95, v96, v97, v98, v99, v100,
            v101, v102, v103, v104, v105, v106, v107, v108, v109, v110, v111, v112, v113, v114, v115, v116,
            v117, v118, v119, v120, v121, v122, v123, v124, v125, v126, v127, v128, v129, v130, v131, v132,
            v133, v134, v135, v136, v137, v138, v139, v140, v141, v142, v143, v144, v145, v146, v147, v148,
            v149, v150, v151, v152, v153, v154, v155, v156, v157, v158, v159, v160, v161, v162, v163, v164,
            v165, v166, v167, v168, v169, v170, v171, v172, v173, v174, v175, v176, v177, v178, v179, v180,
            v181, v182, v183, v184, v185, v186, v187, v188, v189, v190, v191, v192, v193, v194, v195, v196,
            v197, v198, v199;
        int last = 1;
        return last;
    }

    static int wideAndLocking() {
        long v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21,
            v22, v23, v24, v25, v26, v27, v28, v29, v30, v31, v32, v33, v34, v35, v36, v37, v38, v39, v40, v41,
            v42, v43, v44, v45, v46, v47, v48, v49, v50, v51, v52, v53, v54, v55, v56, v57, v58, v59, v60, v61,
            v62, v63, v64, v65, v66, v67, v68, v69, v70, v71, v72, v73, v74, v75, v76, v77, v78, v79, v80, v81,
            v82, v83, v84, v85, v86, v87, v88, v89, v90, v91, v92, v93, v94, v95, v96, v97, v98, v99, v100,
            v101, v102, v103, v104, v105, v106, v107, v108, v109, v110, v111, v112, v113, v114, v115, v116,
            v117, v118, v119, v120, v121, v122, v123, v124, v125, v126, v127, v128, v129, v130, v131, v132,
            v133, v134, v135, v136, v137, v138, v139, v140, v141, v142, v143, v144, v145, v146, v147, v148,
            v149, v150, v151, v152, v153, v154, v155, v156, v157, v158, v159, v160, v161, v162, v163, v164,
            v165, v166, v167, v168, v169, v170, v171, v172, v173, v174, v175, v176, v177, v178, v179, v180,
            v181, v182, v183, v184, v185, v186, v187, v188, v189, v190, v191, v192, v193, v194, v195, v196,
            v197, v198, v199;
        synchronized (LOCK) { return 1; }
    }
}
