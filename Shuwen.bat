@echo off
rem Double-click to start Shuwen on Windows.
setlocal
title Shuwen
if not exist "%~dp0run.py" goto not_unpacked

rem Each one is run, because "python" may be only the Microsoft Store's placeholder.
rem If its version does not suit, run.py finds or fetches another.
for %%P in ("py -3" "python" "python3") do (
    %%~P -c "import sys; sys.exit(sys.version_info < (3, 6))" >nul 2>nul && (
        set "SHUWEN_PYTHON=%%~P"
        goto run
    )
)
echo Shuwen needs Python. Install version 3.13 from https://www.python.org/downloads/
goto failed

:not_unpacked
echo Unpack the whole archive first, then start Shuwen from the unpacked folder.
goto failed

:run
%SHUWEN_PYTHON% "%~dp0run.py" %*
if "%errorlevel%"=="0" exit /b 0

:failed
rem Keeps the window open, so that the message can be read.
pause
exit /b 1
