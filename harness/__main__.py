from subspec.cli import main

raise SystemExit(main())
